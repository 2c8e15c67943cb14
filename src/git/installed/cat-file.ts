/** Reads objects through `git cat-file --batch`. */
import { Failure } from "../../system/failure.ts";
import type { GitProgram } from "../program.ts";
import { TOO_LARGE } from "../provider.ts";

const HEADER = /^[0-9a-f]+ ([a-z]+) (\d+)$/;

interface Answer {
  /** Undefined for a name that is not a blob's. */
  blob: Uint8Array | undefined;
  /** The object is past `maxBytes`, and nothing more is read. */
  isLast: boolean;
}

export async function* answersIn(output: AsyncIterable<Uint8Array>, maxBytes = Infinity): AsyncGenerator<Answer, void> {
  let chunks: Uint8Array[] = [];
  let lacking = 0;
  for await (const chunk of output) {
    chunks.push(chunk);
    lacking -= chunk.length;
    if (lacking > 0) continue;
    let rest = Buffer.concat(chunks);
    for (let start = rest.indexOf(10) + 1; start; start = rest.indexOf(10) + 1) {
      const [, type, size] = rest.toString("latin1", 0, start - 1).match(HEADER) ?? [];
      if (Number(size) > maxBytes) return yield { blob: type === "blob" ? TOO_LARGE : undefined, isLast: true };
      const end = size ? start + Number(size) + 1 : start;
      lacking = end - rest.length;
      if (lacking > 0) break;
      yield { blob: type === "blob" ? rest.subarray(start, end - 1) : undefined, isLast: false };
      rest = rest.subarray(end);
    }
    chunks = [rest];
  }
}

export const unanswered = (): Failure => new Failure("git cat-file ended without answering");

/** For blobs that are wanted one at a time. Git is started for the first, and then waits for the next. */
export class BlobReader {
  #running?: { child: Bun.Subprocess<"pipe", "pipe", "ignore">; answers: AsyncGenerator<Answer, void> };

  constructor(private readonly git: GitProgram) {}

  async read(id: string): Promise<Uint8Array | undefined> {
    this.#running ??= this.#start();
    const { child, answers } = this.#running;
    child.stdin.write(`${id}\n`);
    child.stdin.flush();
    const { done, value } = await answers.next();
    if (done) throw unanswered();
    return value.blob;
  }

  [Symbol.dispose](): void {
    this.#running?.child.kill();
  }

  #start() {
    const { path, cwd, env } = this.git;
    const child = Bun.spawn([path, "cat-file", "--batch"], { cwd, env, stdin: "pipe", stderr: "ignore" });
    return { child, answers: answersIn(child.stdout) };
  }
}
