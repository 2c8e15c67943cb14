/** What a shell command's own text says that it changed. It is evidence that holds even when the clock says too little. */
import { posix } from "node:path";

const GIT_WRITES =
  /\bgit\b[^;&|\n]{0,200}?\s(stash|merge|checkout|switch(?! -c)|restore|rebase|cherry-pick|revert|reset|pull|apply|am)\b(?! -b )/;

/** It has git itself put files in the work tree, whose lines may be anyone's. */
export const restoresFiles = (command: string): boolean => GIT_WRITES.test(command);

/** It can give an old file a new birth time. */
export const replacesFiles = (command: string): boolean => /\b(mv|cp|sed|perl)\b/.test(command);

const WORD = /"[^"\n]*"|'[^'\n]*'|>+|[;&|\n()]|(?:\\.|[^\s"';&|<>()])+/g;
const REWRITING_FLAG = /^(--write|--fix|--in-place)/;

/** The folders that a command works in and the files that it plainly writes, as typed, with any `cd` put before them. */
export function placesIn(command: string): { folders: string[]; written: string[] } {
  const folders: string[] = [];
  const written: string[] = [];
  let folder = "";
  let words: string[] = [];
  const within = (path: string) => (/^[/~]/.test(path) ? path : posix.join(folder, path));
  const finish = () => {
    const [program = "", ...rest] = words;
    const operands = rest.filter((word, index) => !/^[->]/.test(word) && rest[index - 1] !== ">");
    if (program === "cd" && operands[0]) folder = within(operands[0]);
    if (program === "cd") folders.push(folder);
    if (program === "git" && rest[0] === "-C" && rest[1]) folders.push(within(rest[1]));
    const inPlace = /^(sed|perl)$/.test(program) && rest.some((word) => /^-\w*i/.test(word));
    const changesAll = /^(git )?(rm|mv)\b|^(tee|touch|chmod|truncate)\b/.test(`${program} ${rest[0]}`);
    const targets = changesAll || inPlace || rest.some((word) => REWRITING_FLAG.test(word)) ? operands : [];
    const copied = program === "cp" ? operands.slice(-1) : [];
    written.push(...[...targets, ...copied, ...words.filter((_, index) => words[index - 1] === ">")].map(within));
    words = [];
  };
  for (const [word] of command.matchAll(WORD)) {
    if (/^[;&|\n()]/.test(word)) finish();
    else words.push(word[0] === ">" ? ">" : word.replace(/^["']|["']$|\\(?= )/g, ""));
  }
  finish();
  return { folders, written: written.filter((path) => !path.startsWith("/dev/")) };
}

/** Whether a typed path may name a file of a checkout, or a folder above it. Where it was typed is not known for sure. */
export function mayName(typed: string, path: string): boolean {
  const name = posix.normalize(typed).replace(/^(\.\.\/)+|\/$/g, "");
  return `/${path}/`.includes(`/${name}/`) || name.endsWith(`/${path}`);
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** `before`, with just those of the changes in `after` that the command spells out, as `echo` and `sed` do. */
export function spelledChanges(command: string, before: string, after: string): string {
  const typed = new Set(wordsOf(command.replace(/\\[nt]/g, " ")));
  const parts = Bun.diff.lines(before, after);
  let result = "";
  for (const [index, { value, added, removed }] of parts.entries()) {
    const replaced = parts[index - 1]?.removed ? (parts[index - 1]?.value ?? "") : "";
    if (!added) {
      if (!removed || !parts[index + 1]?.added) result += value;
      continue;
    }
    const old = new Set(wordsOf(replaced));
    let spelled = false;
    const lines = value.split(/(?<=\n)/).filter((line) => {
      const words = wordsOf(line);
      const fresh = words.filter((word) => !old.has(word));
      const isWhole = command.includes(line.trim()) && (words.length > 0 || (spelled && command.includes("\n")));
      spelled =
        fresh.every((word) => typed.has(word)) && (isWhole || (fresh.length > 0 && fresh.length < words.length));
      return spelled;
    });
    result += lines.length ? lines.join("") : replaced;
  }
  return result;
}
