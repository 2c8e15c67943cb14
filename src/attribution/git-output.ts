/** What git reads and prints: lists of lines, and quoted paths. */
import type { GitProgram } from "../git/program.ts";
import { Failure } from "../system/failure.ts";

export const asInput = (lines: Iterable<string>): string => [...lines].map((line) => `${line}\n`).join("");

export const outputLines = (output: Buffer): string[] => output.toString().split("\n").filter(Boolean);

/** Starts git at once, and yields what it prints as it comes, in pieces that end where a line does. */
export function streamGit({ path, cwd, env }: GitProgram, args: string[], input?: string): AsyncGenerator<string> {
  const child = Bun.spawn([path, ...args], { cwd, env, stdin: input ? Buffer.from(input) : "ignore", stderr: "pipe" });
  return (async function* () {
    const complaint = child.stderr.text();
    try {
      let partial: Uint8Array[] = [];
      for await (const chunk of child.stdout) {
        const end = chunk.lastIndexOf(10) + 1;
        if (end > 0) {
          yield Buffer.concat([...partial, chunk.subarray(0, end)]).toString();
          partial = [];
        }
        partial.push(chunk.subarray(end));
      }
      if ((await child.exited) !== 0) throw new Failure(`git ${args[0]} failed: ${(await complaint).trim()}`);
    } finally {
      child.kill();
    }
  })();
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
