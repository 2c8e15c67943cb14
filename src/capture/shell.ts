/** What a shell command's own text says that it changed. It is evidence that holds even when the clock says too little. */
import { posix } from "node:path";

export interface Command {
  text: string;
  /** The folders that it goes to and the files that it plainly writes, as typed, with any `cd` put before them. */
  folders: string[];
  written: string[];
  /** It runs only programs that look, or tests. */
  looks: boolean;
  /** It brings in text from elsewhere, which may be anyone's. */
  copies: boolean;
  /** All that it writes stands in its own text, as with `echo` and `sed`. */
  literal: boolean;
}

const WORD = /"[^"]*"|'[^']*'|\d?>&\d|>+|[;&|\n()]|(?:\\.|[^\s"';&|<>()])+/g;
const LOOKS =
  /^(cd|ls|cat|head|tail|wc|grep|rg|tree|pwd|echo|printf|true|sleep|which|diff|stat|pytest|jest|vitest|sed -n|git (status|diff|log|blame|branch|add|commit|push|fetch)|(npm|pnpm|yarn|bun|cargo|go|make) (run )?test)\b/;
const COPIES =
  /^(cp|mv|rsync|scp|install|tar|unzip|curl|wget|patch|git (stash|merge|checkout(?! (-q )?-b)|switch(?! (-q )?-c)|restore|rebase|cherry-pick|revert|reset|pull|apply|am|show|archive|clone|submodule|worktree|mv))(?![\w-])/;
const CHANGES_OPERANDS =
  /^((git )?(rm|mv)|tee|touch|chmod|truncate)\b|^(sed|perl) (.* )?-\w*i| --(write|fix|in-place)\b/;

/** The words of each simple command. It is a rough reading, with no expansion. */
function simpleCommands(text: string): string[][] {
  const commands: string[][] = [[]];
  // A here-document's lines are data.
  const code = text.replace(/<<-? ?['"]?(\w+)['"]?(.*)\n[\s\S]*?(^\s*\1$|$(?![\s\S]))/gm, "$2\n");
  for (const [word] of code.matchAll(WORD)) {
    if (/^[;&|\n()]/.test(word)) commands.push([]);
    else if (!/^\d?>&/.test(word))
      commands.at(-1)?.push(word[0] === ">" ? ">" : word.replace(/^["']|["']$|\\(?= )/g, ""));
  }
  return commands.filter((words) => words.length);
}

export function readCommand(text: string): Command {
  const command: Command = { text, folders: [], written: [], looks: text !== "", copies: false, literal: true };
  let folder = "";
  const within = (path: string) => (/^[/~]/.test(path) ? path : posix.join(folder, path));
  for (const words of simpleCommands(text)) {
    while (words[0] === "git" && /^-[Cc]$/.test(words[1] ?? "")) {
      const [flag, value = ""] = words.splice(1, 2);
      if (flag === "-C") command.folders.push(within(value));
    }
    const line = words.join(" ");
    const operands = words.filter((word, index) => index > 0 && !/^[->]/.test(word) && words[index - 1] !== ">");
    if (words[0] === "cd") {
      folder = within(operands[0] ?? "~");
      command.folders.push(folder);
    }
    const redirected = words.filter((word, index) => words[index - 1] === ">" && !word.startsWith("/dev/"));
    const targets = CHANGES_OPERANDS.test(line) ? operands : words[0] === "cp" ? operands.slice(-1) : [];
    const isOwnFile = words[0] === "mv" && command.written.includes(within(operands[0] ?? ""));
    command.literal &&= (LOOKS.test(line) || /^(sed|tee|mkdir)\b/.test(line)) && !/[$`&]|\\\d|%[ds]/.test(line);
    command.written.push(...[...targets, ...redirected].map(within));
    command.looks &&= LOOKS.test(line) && targets.length + redirected.length === 0;
    command.copies ||= COPIES.test(line) && !isOwnFile;
  }
  return command;
}

/** Whether a typed path may name a file of a checkout, or a folder above it. Where it was typed is not known for sure. */
export function mayName(typed: string, path: string): boolean {
  const name = posix.normalize(typed).replace(/^(\.\.\/)+|\/$/g, "");
  return `/${path}/`.includes(`/${name}/`) || name.endsWith(`/${path}`);
}
