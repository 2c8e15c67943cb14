import { writeSync } from "node:fs";
import { isTerminal } from "../../system/tty.ts";

const WIDTH = 30;
const CLEAR_LINE = "\r\x1b[K";

/** A bar on stderr that redraws itself, if a person is watching. */
export function progressBar(term: string | undefined) {
  const watched = term !== "dumb" && isTerminal(2);
  let shown = "";
  const show = (line: string) => {
    if (watched && line !== shown) writeSync(2, CLEAR_LINE + line);
    shown = line;
  };
  return {
    update(stage: string, done: number, total: number): void {
      const share = Math.min(1, done / (total || 1));
      show(`${stage} ${"█".repeat(share * WIDTH).padEnd(WIDTH, "░")} ${Math.floor(share * 100)}%`);
    },
    clear: () => show(""),
  };
}
