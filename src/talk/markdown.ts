/** Paths, reasons and prompts as Markdown that reads well and does nothing. */
import type { Change } from "../model/change.ts";
import { codeBlock, codeSpan, defuse, excerpt } from "../text/inert.ts";

const MAX_PATH_CHARACTERS = 300;

export const pathSpan = (path: string): string => codeSpan(excerpt(path, MAX_PATH_CHARACTERS));

/** A sentence of ours that quotes a file: its code spans stay, and the rest is escaped. */
function prose(text: string): string {
  const parts = excerpt(text, 400).split("`");
  const isQuoted = (index: number) => index % 2 === 1 && index < parts.length - 1;
  const escaped = (part: string) => defuse(part).replace(/[\\*_[\]<>&~$|]/g, "\\$&");
  return parts.map((part, index) => (isQuoted(index) && part ? `\`${part}\`` : escaped(part))).join("");
}

export function changeLine({ path, breaking, reasons }: Change, aside = ""): string {
  const isPlain = /^[\w./-]+$/.test(path) && !/(^|[^a-z\d])_|_($|[^a-z\d])/i.test(path);
  return `- **${isPlain ? path : pathSpan(path)}**: ${reasons.map(prose).join("; ")}${aside}${breaking ? " — **breaking**" : ""}`;
}

/** A prompt in full. One plain sentence needs no fence. */
export function promptBlock(text: string): string {
  const prompt = text.replace(/^\s*\n/, "").trimEnd();
  const isPlain = /^\p{L}[\p{L}\p{N} ,.'"?()/-]*$/u.test(prompt) && defuse(prompt) === prompt;
  return isPlain ? prompt : codeBlock(prompt.replace(/\r\n?/g, "\n"));
}
