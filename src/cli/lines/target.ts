import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Context } from "../../system/context.ts";
import { lineSpan } from "./tracing.ts";

/** Reads `file`, `file:line` or `file:first-last`. A file that has such a name is taken as it is. */
export function fileAndSpan({ cwd }: Context, target: string) {
  const isPath = existsSync(resolve(cwd, target));
  // A compiler or grep may have added a column or a colon.
  const [, file = target, first, last] =
    (!isPath && target.match(/^(.+?)(?::|#L)(\d+)(?::\d+|[-,]L?(\d+))?:?$/s)) || [];
  return { file, isPath, isRange: !!last, span: first ? lineSpan(Number(first), Number(last ?? first)) : undefined };
}
