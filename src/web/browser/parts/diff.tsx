import "./diff.css";
import { counted, grouped } from "../../../text/format.ts";
import { numberedLines, type ShownDiff } from "../../../text/shown-diff.ts";

export const Tally = ({ added, removed }: Pick<ShownDiff, "added" | "removed">) => (
  <span class="tally">
    {added > 0 && <ins>+{grouped(added)}</ins>} {removed > 0 && <del>−{grouped(removed)}</del>}
  </span>
);

/** Mount it only once its fold is open. `fragment` leaves out line numbers, which are not the file's. */
export function Diff({ diff, fragment }: { path: string; diff: ShownDiff; fragment?: boolean }) {
  return (
    <div class="diff">
      {Array.from(numberedLines(diff.hunks), ({ sign, text, number }) => {
        const Line = sign === "+" ? "ins" : sign === "-" ? "del" : "div";
        return <Line data-n={fragment ? undefined : number}>{text}</Line>;
      })}
      {diff.omitted_lines > 0 && <p>{counted(diff.omitted_lines, "more line")} left out</p>}
    </div>
  );
}
