import { writeAtomically } from "../system/files.ts";
import { CONVERSATIONS, INDEX, readTalk, type TalkFolder, talkPath } from "./folder.ts";
import { EMPTY_INDEX, summaryNames } from "./scaffold.ts";
import { describe, describeSummary, type Summary } from "./summary.ts";

const ENTRY = new RegExp(`^- \\[[^\\]]+\\]\\((${CONVERSATIONS}/[^)]+)\\)`);

/** Lists every summary in the folder, newest first. Only `changed`, and those not yet listed, are read. */
export function updateIndex(folder: TalkFolder, changed: string, summary?: Summary): void {
  const text = readTalk(folder, INDEX) ?? EMPTY_INDEX;
  const lines = text.split(/\r?\n/);
  const listed = new Map(lines.map((line) => [line.match(ENTRY)?.[1], line]));
  listed.delete(changed);
  const entry = (name: string) => {
    const id = name.slice(CONVERSATIONS.length + 1, -".md".length);
    return `- [${id}](${name}) ${name === changed && summary ? describe(summary) : describeSummary(readTalk(folder, name) ?? "")}`.trimEnd();
  };
  const names = summaryNames(folder).sort().reverse();
  const entries = names.map((name) => `${listed.get(name) ?? entry(name)}\n`);
  const heading = lines.filter((line) => !ENTRY.test(line)).join("\n");
  const updated = `${heading.trimEnd()}\n\n${entries.join("")}`;
  if (updated !== text) writeAtomically(talkPath(folder, INDEX), updated);
}

/** Takes the entries out, since each quotes a prompt. */
export function clearIndex(folder: TalkFolder): void {
  const lines = readTalk(folder, INDEX)?.split("\n") ?? [];
  const rest = lines.filter((line) => !ENTRY.test(line));
  if (rest.length < lines.length) writeAtomically(talkPath(folder, INDEX), rest.join("\n"));
}
