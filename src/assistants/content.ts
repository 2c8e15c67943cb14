/** Shapes that several assistants' transcripts share. */
import { fields, list, text, word } from "./fields.ts";

/** An ISO time, or milliseconds since the epoch. */
export function timeOf(value: unknown): number | undefined {
  const at = typeof value === "string" ? Date.parse(value) : value;
  return typeof at === "number" && Number.isFinite(at) ? at : undefined;
}

export const count = (value: unknown): number => (typeof value === "number" && value > 0 ? value : 0);

/** Stands in for an image or a document. */
export function mediaNote(mediaType: string | undefined, base64Length = 0): string {
  const size = base64Length ? `, ${((base64Length * 0.75) / 1000).toFixed(1)}KB` : "";
  return `[${mediaType ?? "image"}${size}]`;
}

/** The text of one content block, or a note if it is an image or a document. */
export function blockText(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  const block = fields(value);
  if (typeof block.text === "string") return block.text;
  if (block.inlineData || /image|document|audio/.test(text(block.type) ?? "")) {
    const source = fields(block.source ?? block.inlineData ?? block);
    const data = text(source.data ?? source.image_url) ?? "";
    const mediaType = word(source.media_type ?? source.mimeType) ?? data.match(/^data:([\w/+.-]+);/)?.[1];
    return mediaNote(mediaType, data.length);
  }
  return text(block.tool_name);
}

/** Content that is a string or a list of blocks, as one text. `keep` may trim or drop each block's text. */
export function contentText(content: unknown, keep = (part: string): string | undefined => part): string {
  if (typeof content === "string") return keep(content) ?? "";
  return list(content)
    .map((block) => keep(blockText(block) ?? ""))
    .filter(Boolean)
    .join("\n");
}

const LEADING_TYPE = /^\{(?:"\w+":(?:"[^"\\]*"|null|true|false|\d+),)*"type":"([\w.-]+)"/;

/** A record's own `type`, read from how its line begins. Undefined if anything nested comes first. */
export const leadingType = (head: string): string | undefined => LEADING_TYPE.exec(head)?.[1];
