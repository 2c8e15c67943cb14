import type { Title } from "../../model/intent.ts";
import { printable } from "../../text/inert.ts";

/** A title in the assistant's words goes under its name. */
export const attributedTitle = (assistant: string, { title, source }: Title): string =>
  printable(source === "prompt" || source === "request" ? title : `${assistant}: ${title}`);

/** At most `width` columns of a line, which may be coloured. */
export const cut = (line: string, width: number | undefined): string =>
  width === undefined ? line : Bun.sliceAnsi(line, 0, width, { ellipsis: "…" });

/** Breaks a line between words. One that is indented, as code is, keeps its spaces. */
export const wrap = (text: string, width: number | undefined): string =>
  width ? Bun.wrapAnsi(text.replaceAll("\t", "    "), width, { hard: true, trim: !/^\s/.test(text) }) : text;
