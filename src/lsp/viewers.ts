/** The runs of `convtrack ui` that show whole stories. */
import type { Subprocess } from "bun";
import type { Context } from "../system/context.ts";

/** The oldest ends when there would be more. Until then its page goes on working. */
const MAX_VIEWERS = 4;

export class Viewers {
  readonly #running: Subprocess[] = [];

  /** `say` is given what a viewer has to tell, such as that it found no browser, and then its address. */
  constructor(
    private readonly context: Context,
    private readonly say: (words: string) => void,
  ) {}

  /** Settles once the page is served. With its output piped here, `ui` also ends if this process is killed. */
  async open(file: string, line: number): Promise<void> {
    const { self, env, home } = this.context;
    const child = Bun.spawn([...self, "ui", `${file}:${line}`], { cwd: home, env, stdout: "pipe", stderr: "pipe" });
    if (this.#running.push(child) > MAX_VIEWERS) this.#running.shift()?.kill();
    const address = await firstWords(child.stdout);
    firstWords(child.stderr).then((words) => words && this.say(`${words} ${address}`.trim()));
  }

  close(): void {
    for (const child of this.#running) child.kill();
  }
}

const firstWords = async (stream: ReadableStream<Uint8Array>): Promise<string> =>
  new TextDecoder().decode((await stream.getReader().read()).value).trim();
