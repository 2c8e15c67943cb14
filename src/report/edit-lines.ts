import { isAbsolute } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { readWorkFile } from "../git/work-tree.ts";
import { countOf } from "../text/line-keys.ts";
import type { ShownEdit, ShownTurn } from "./shown-turn.ts";

const TRIED_LINES = 20;

/** Gives each edit of a file that is still there a `line`: the first that it added which the file has just once, or else 1. */
export function withEditLines(checkout: Checkout, turns: ShownTurn[]): ShownTurn[] {
  const texts = new Map<string, string | undefined>();
  function read(path: string): string | undefined {
    const content = isAbsolute(path) ? undefined : readWorkFile(checkout, path);
    return content && Buffer.from(content).toString();
  }
  function placed(edit: ShownEdit): ShownEdit {
    const text = texts.getOrInsertComputed(edit.path, read);
    if (text === undefined) return edit;
    const found = (edit.diff?.hunks ?? [])
      .flatMap(({ lines }) => lines.flatMap((line) => (line[0] === "+" && line.slice(1).trim()) || []))
      .slice(0, TRIED_LINES)
      .find((added) => countOf(added, text) === 1);
    return { ...edit, line: found ? countOf("\n", text.slice(0, text.indexOf(found))) + 1 : 1 };
  }
  return turns.map((turn) => ({
    ...turn,
    steps: turn.steps.map((step) => (step.type === "call" ? { ...step, edits: step.edits.map(placed) } : step)),
  }));
}
