import { isAbsolute } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { readWorkFile } from "../git/work-tree.ts";
import type { ShownEdit, ShownTurn } from "./shown-turn.ts";

/** Gives each edit of a file that is still there a `line`: the first that it added which the file has just once, or else 1. */
export function withEditLines(checkout: Checkout, turns: ShownTurn[]): ShownTurn[] {
  const files = new Map<string, Map<string, number[]> | undefined>();
  function linesIn(path: string) {
    const content = isAbsolute(path) ? undefined : readWorkFile(checkout, path);
    const lines = content && Buffer.from(content).toString().split("\n");
    return lines && Map.groupBy(lines.keys(), (index) => lines[index]?.trim() ?? "");
  }
  function placed(edit: ShownEdit): ShownEdit {
    const places = files.getOrInsertComputed(edit.path, linesIn);
    if (!places) return edit;
    const added = edit.diff?.hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === "+")) ?? [];
    const found = added.map((line) => places.get(line.slice(1).trim())).find((each) => each?.length === 1);
    return { ...edit, line: (found?.[0] ?? 0) + 1 };
  }
  return turns.map((turn) => ({
    ...turn,
    steps: turn.steps.map((step) => (step.type === "call" ? { ...step, edits: step.edits.map(placed) } : step)),
  }));
}
