import { expect, test } from "bun:test";
import { classifyAll } from "../../src/impact/classify.ts";
import { DEFAULTS } from "./judge.ts";

/** An edit is a file's new text, null, an [old, new] replacement, or `{ from }` for a move. */
export function changesTo(files, edits, settings = {}) {
  const diffs = Object.entries(edits).map(([path, edit]) => {
    if (edit?.from) return { path, from: edit.from, before: files[edit.from], after: files[edit.from] };
    if (Array.isArray(edit)) expect(files[path]).toContain(edit[0]);
    const after = Array.isArray(edit) ? files[path].replace(edit[0], () => edit[1]) : edit;
    return { path, before: files[path] ?? null, after };
  });
  return classifyAll(diffs, { ...DEFAULTS, ...settings }, (path) => files[path]);
}

/** One test a row of [what, edits, verdict, reason?]. The verdict is `breaking`, or else the highest level. */
export function project(name, files, rows) {
  for (const [what, edits, verdict, reason] of rows) {
    test(`${name}: ${what} is ${verdict}`, () => {
      const changes = changesTo(files, edits);
      const reasons = changes.flatMap((change) => change.reasons);
      expect(changes[0].breaking ? "breaking" : changes[0].level, reasons.join("; ")).toBe(verdict);
      if (reason) expect(reasons).toContain(reason);
    });
  }
}
