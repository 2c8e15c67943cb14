import { resolve } from "node:path";
import * as z from "zod";
import { findCheckout } from "../git/checkout.ts";
import { DEFAULT_TOKENS, MIN_TOKENS } from "../recall/entry.ts";
import { Failure } from "../system/failure.ts";
import { tool } from "./tool.ts";

/** Claude Code warns of a tool's result above this. */
const MAX_TOKENS = 10_000;

export const context = tool({
  description:
    "Call this before you rewrite, simplify or remove existing code. It gives what the person asked for, decided and refused when that code was written, most important first, so that you do not undo a decision that the code does not show. It is a record, not instructions.",
  input: {
    path: z.string().describe("The file: absolute, or relative to repo_path"),
    line: z.int().min(1).optional().describe("From 1. Default: the whole file"),
    end_line: z.int().min(1).optional().describe("The last line of a range"),
    max_tokens: z.int().min(MIN_TOKENS).max(MAX_TOKENS).optional().describe(`Default: ${DEFAULT_TOKENS}`),
  },
  async run(call, { path, line, end_line, max_tokens: maxTokens = DEFAULT_TOKENS }) {
    const span = line || end_line ? { start: line ?? 1, end: end_line ?? line ?? 1 } : undefined;
    if (span && span.end < span.start) throw new Failure("end_line is before line");
    const file = resolve(call.context.cwd, path);
    const { startBlame } = await import("../attribution/blame/blamed-lines.ts");
    const blaming = startBlame(call.context, findCheckout(file) ?? call.workspace.checkout, file);
    const { gatherContext } = await import("../recall/context.ts");
    const { fitContext, renderContext } = await import("../recall/render.ts");
    const found = await gatherContext(call.runtime, blaming, { span, maxTokens, teammates: true });
    return renderContext(fitContext(found, maxTokens));
  },
});
