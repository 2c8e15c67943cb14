/** Streams what commits changed from one git process. White space is ignored, as it is by the `git blame` that we run. */
import { type GitProgram, withConfig } from "../git/program.ts";
import { Failure } from "../system/failure.ts";
import { asInput } from "./commits.ts";
import type { FileChange } from "./match/target.ts";

export interface FilePatch {
  path: string;
  from?: string;
  addedLines: number;
  /** Most files have no evidence to be matched with, so their lines are not taken apart until they are needed. */
  change(): FileChange;
}

const DIFF = ["diff-tree", "--stdin", "--always", "--root", "-r", "--cc", "-M", "-w", "-U3", "--ignore-submodules"];

/** A larger file counts as binary. It is twice the largest edit that is kept. */
const SETTINGS = { "core.bigFileThreshold": "4m", "diff.suppressBlankEmpty": "false" };

/** Yields the files that each commit adds lines to, in the order asked. A merge adds those that no parent has. */
export async function* patchesOf(program: GitProgram, commits: string[]): AsyncGenerator<FilePatch[]> {
  if (commits.length === 0) return;
  const { path, cwd, env } = withConfig(program, SETTINGS);
  const child = Bun.spawn([path, ...DIFF], { cwd, env, stdin: Buffer.from(asInput(commits)), stderr: "pipe" });
  const complaint = child.stderr.text();
  try {
    const decoder = new TextDecoder();
    let files: string[][] | undefined;
    let next = 0;
    let partial = "";
    for await (const chunk of child.stdout) {
      const lines = decoder.decode(chunk, { stream: true }).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) {
        if (line === commits[next]) {
          if (files) yield files.flatMap(parseFile);
          files = [];
          next++;
        } else if (line.startsWith("diff --")) files?.push([]);
        else files?.at(-1)?.push(line);
      }
    }
    if ((await child.exited) !== 0 || next < commits.length) {
      throw new Failure(`git diff-tree failed: ${(await complaint).trim()}`);
    }
    if (files) yield files.flatMap(parseFile);
  } finally {
    child.kill();
  }
}

function parseFile(lines: string[]): FilePatch[] {
  const first = lines.findIndex((line) => line.startsWith("@@"));
  const header = lines.slice(0, Math.max(first, 0));
  const named = (prefix: string) => {
    const name = header.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    return name && unquote(name.replace(/\t$/, ""));
  };
  const path = named("+++ ")?.slice("b/".length);
  // Each line begins with one column for each parent, and a hunk's header with one `@` more than that.
  const mark = "+".repeat((lines[first]?.indexOf(" ") ?? 2) - 1);
  let addedLines = 0;
  for (let index = first + 1; index < lines.length; index++) if (lines[index]?.startsWith(mark)) addedLines++;
  if (!path || addedLines === 0) return [];
  const from = named("rename from ");
  return [{ path, from, addedLines, change: () => ({ path, from, ...readHunks(lines.slice(first), mark) }) }];
}

function readHunks(lines: string[], addedMark: string): Omit<FileChange, "path"> {
  const change = { texts: [] as string[], numbers: [] as number[], added: [] as boolean[] };
  const add = (text: string, number: number, added: boolean) => {
    change.texts.push(text);
    change.numbers.push(number);
    change.added.push(added);
  };
  const width = addedMark.length;
  const old: string[] = [];
  let number = 0;
  for (const line of lines) {
    if (line[0] === "\\" || line === "") continue;
    if (line[0] === "@") {
      number = Number(line.match(/ \+(\d+)/)?.[1]);
      if (change.texts.length > 0) add("@@", 0, false);
      continue;
    }
    const [mark, text] = [line.slice(0, width), line.slice(width)];
    if (mark !== addedMark) old.push(text);
    if (!mark.includes("-")) add(text, number++, mark === addedMark);
  }
  let oldText: string | undefined;
  return { ...change, oldText: () => (oldText ??= `${old.join("\n")}\n`) };
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Reads a path as git prints it: in C's quotes, if it has unusual bytes. */
export function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}
