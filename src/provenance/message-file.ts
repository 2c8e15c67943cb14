import { readFileSync, writeFileSync } from "node:fs";
import { aboveScissors } from "./message.ts";

export interface MessageFile {
  text: string;
  /** Absent if the message is not UTF-8, and would be damaged by being written back. */
  write?: (text: string) => void;
}

/** Reads the file that git hands to its hooks. */
export function openMessage(path: string): MessageFile {
  const bytes = readFileSync(path);
  const text = bytes.toString();
  const kept = Buffer.from(aboveScissors(text));
  return kept.equals(bytes.subarray(0, kept.length)) ? { text, write: (next) => writeFileSync(path, next) } : { text };
}
