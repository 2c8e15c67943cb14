import { expect, test } from "bun:test";
import { classifyAll } from "../../src/impact/classify.ts";

export const DEFAULTS = { preferLowLevel: true, impactRules: {} };

export const judge = (path, before, after, more = {}, settings = {}) =>
  classifyAll([{ path, before, after, ...more }], { ...DEFAULTS, ...settings })[0];

/** One test a row of [what, before, after, level, reason?]. `after` may be [old, new], a replacement in `before`. */
export function table(path, rows, more) {
  for (const [what, before, edit, level, reason] of rows) {
    test(`${path}: ${what} is ${level}`, () => {
      if (Array.isArray(edit)) expect(before).toContain(edit[0]);
      const change = judge(path, before, Array.isArray(edit) ? before.replace(edit[0], () => edit[1]) : edit, more);
      expect(change).toMatchObject({ level, reasons: reason ? expect.arrayContaining([reason]) : expect.any(Array) });
      expect(change.reasons.length).toBeGreaterThan(0);
    });
  }
}
