import type { Transcript } from "../assistants/history.ts";
import { type Config, loadConfig } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { findCheckout } from "../git/checkout.ts";
import type { Redact } from "../redact/redact.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { counted } from "../text/format.ts";
import { chunker, DEFAULT_CHUNK_TOKENS } from "./chunks.ts";
import { xmlRenderer } from "./render-xml.ts";
import { Selected, type Selection } from "./select.ts";

/** Redacts by the settings in effect here, and by those of the repository that the session was held in. */
export function transcriptRedactor(context: Context, config: Config, { cwd }: { cwd?: string }): Redact {
  const there = cwd ? findCheckout(cwd) : undefined;
  const elsewhere = there && there.root !== findCheckout(context.cwd)?.root;
  return elsewhere ? redactorFor(config, loadConfig(context, there)) : redactorFor(config);
}

export interface Page {
  text: string;
  /** From 1. */
  page: number;
  pages: number;
  /** On all the pages. */
  items: number;
}

/** One chunk of what `read` would write, for a caller that has no files to read. */
export async function readPage(
  context: Context,
  transcript: Transcript,
  redact: Redact,
  { page = 1, tokens = DEFAULT_CHUNK_TOKENS, ...selection }: Selection & { page?: number; tokens?: number },
): Promise<Page> {
  const result = { text: "", page, pages: 0, items: 0 };
  const render = xmlRenderer(transcript, redact);
  const chunks = chunker(tokens, ({ bytes }) => {
    if (++result.pages === page) result.text = bytes.toString();
  });
  for await (const entries of new Selected(context, transcript, selection)) {
    for (const entry of entries) chunks.push(render(entry));
    result.items += entries.length;
  }
  chunks.end();
  if (page > Math.max(1, result.pages))
    throw new Failure(`There is no page ${page}: the conversation has ${counted(result.pages, "page")}`);
  return result;
}
