import type { SessionTurns } from "../../app/session-details.ts";
import { counted, shownCost } from "../../text/format.ts";
import { excerpt, printable } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import { shownTitle } from "../../text/title.ts";
import { clip, indented, wrapLines } from "../layout.ts";
import type { Terminal } from "../terminal.ts";

type Edit = SessionTurns["turns"][number]["edits"][number];

const INDENT = "   ";
const EDIT_LINES = 20;

const DECISIONS = {
  correction: "Typed meanwhile",
  answer: "Answered",
  refusal: "Refused a call",
  "plan-refusal": "Refused a plan",
};
const REMARKS = { step: "The assistant said", task: "The assistant's task", plan: "The assistant's plan, approved" };
const EDITS = { replace: "Edited", write: "Wrote", delete: "Deleted", move: "Moved" };

/** Each turn in the order in which things happened. */
export function describeTurns(
  { session_id, assistant, turns }: Pick<SessionTurns, "session_id" | "turns"> & { assistant: string },
  terminal: Terminal,
): string {
  const { colors, width } = terminal;
  const { bold, cyan, dim, green } = colors;
  const quote = (label: string, text: string | null) =>
    text ? `${bold(label)}\n${indented(printable(text).trimEnd(), INDENT, width)}` : "";
  return turns
    .flatMap(({ number, timestamp, prompt, intent, decisions, plans, remarks, edits, reply, commits, ...cost }) => {
      const events = [
        ...decisions.map(({ at, kind, text, number }) => ({ at, text: quote(`${DECISIONS[kind]} (${number})`, text) })),
        ...plans.map(({ at, text }) => ({ at, text: quote(REMARKS.plan, text) })),
        ...remarks.map(({ at, kind, text }) => ({ at, text: quote(REMARKS[kind], text) })),
        ...edits.map((edit) => ({ at: edit.at, text: describeEdit(edit, terminal) })),
      ];
      const heading =
        `${bold(`Turn ${number}`)} of ${cyan(shortId(session_id))}  ${dim(timestamp)}  ${shownCost(cost)}`.trimEnd();
      const title = intent.source === "prompt" ? "" : `\n${shownTitle(intent.title, intent.source, assistant)}`;
      return [
        wrapLines(heading + title, width),
        quote("Asked earlier", intent.request),
        quote("The assistant had proposed", intent.proposal),
        quote("Prompt", prompt),
        ...events.sort((a, b) => a.at - b.at).map(({ text }) => text),
        quote("The assistant replied", reply),
        commits
          .map((each) => clip(`${bold("Commit")} ${green(each.commit_hash.slice(0, 8))} ${each.subject ?? ""}`, width))
          .join("\n"),
      ];
    })
    .filter(Boolean)
    .join("\n\n");
}

function describeEdit({ type, path, from_path, before, after }: Edit, { colors, width }: Terminal): string {
  const { bold, dim, green, red } = colors;
  const linesOf = (text: string | null) => (text ? printable(text).replace(/\n$/, "").split("\n") : []);
  const changed = Bun.diff.arrays(linesOf(before), linesOf(after)).flatMap(({ added, removed, value }) => {
    if (added) return value.map((line) => green(`+ ${line}`));
    return removed ? value.map((line) => red(`- ${line}`)) : [];
  });
  const hidden = changed.splice(EDIT_LINES).length;
  return [
    wrapLines(`${bold(EDITS[type])} ${excerpt(from_path ? `${from_path} to ${path}` : path, 500)}`, width),
    ...changed.map((line) => clip(INDENT + line, width)),
    ...(hidden ? [dim(clip(`${INDENT}(${counted(hidden, "more line")}, which --json has)`, width))] : []),
  ].join("\n");
}
