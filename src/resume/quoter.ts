/** Puts a session's text into a brief: redacted, cut to size, and quoted so that it cannot pass for the brief's own words. */
import type { Redact } from "../redact/redact.ts";
import { excerpt, printable } from "../text/inert.ts";

/** Pasted into a chat, such a mention would send the model a hidden file, or one from outside the project. */
const FILE_MENTION = /(?<!\w)@(?=["~/.])/g;

/** `scale` shrinks every quotation and list. */
export function quoter(redact: Redact, scale: number) {
  const clean = (text: string) => printable(redact(text)).replace(FILE_MENTION, "@\u200b").trim();
  const line = (text: string, size: number) => excerpt(clean(text), Math.max(40, Math.round(size * scale)));
  return {
    line,
    inline: (text: string, size: number) => JSON.stringify(line(text, size)),

    /** A long text keeps its end too, since that is where it asks or concludes. */
    block(label: string, text: string | undefined, size: number): string {
      if (!text) return "";
      const [whole, room] = [clean(text).replace(/\n\s*\n/g, "\n"), Math.round(size * scale)];
      const head = whole.slice(0, room * 0.65).replace(/\n.{0,120}$|\s\S{0,60}$/, "");
      const tail = whole.slice(-Math.ceil(room * 0.35)).replace(/^.{0,120}\n|^\S{0,60}\s/, "");
      const cut = whole.length > room * 1.1 ? `${head}\n[...]\n${tail}` : whole;
      return `${label}:\n${cut.toWellFormed().replace(/^/gm, "> ")}`;
    },

    /** Of too many entries, the first few, which set the terms, and the latest. */
    list<Entry>(entries: Entry[], most: number, show: (entry: Entry) => string): string {
      const room = Math.ceil(most * scale);
      const [start, skipped] = [Math.floor(room / 4), entries.length - room];
      const rows =
        skipped > 1
          ? [...entries.slice(0, start).map(show), `(${skipped} left out)`, ...entries.slice(start + skipped).map(show)]
          : entries.map(show);
      return rows.map((row) => `- ${row}`).join("\n");
    },
  };
}
