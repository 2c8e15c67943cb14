import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../src/system/context.ts";
import { yardstickProgram } from "./programs.ts";

/** One whole process to time. */
export interface Run {
  command: string[];
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
  /** Untimed, before each run. */
  prepare?: () => void;
  /** Untimed, after each run, so that a worker that it started does not slow the yardstick. */
  settle?: () => void;
}

export interface Case {
  work: string;
  /** The run to time, or a function that times one thing itself and returns milliseconds. */
  run: Run | (() => Promise<number>);
  /** Its median is taken off first, as with the same commit made without our hooks. */
  less?: Run;
  /** The yardstick is F, unless this names the files that P should parse. */
  parse?: string[];
  /** Or it is this. */
  yardstick?: { name: string; run: Run };
  /** In yardsticks. */
  target?: number;
  targetMegabytes?: number;
  runs?: number;
}

interface Row extends Pick<Case, "work" | "target" | "targetMegabytes"> {
  ms: number;
  /** The yardstick's name. */
  unit: string;
  yardstickMs: number;
  megabytes?: number;
}

/** What a file in `cases/` exports. `scale` multiplies the size of its data. */
export type Cases = (bench: Bench, scale: number) => Promise<void>;

/** What a pipe holds with nobody reading it. */
const PIPE_BYTES = process.platform === "linux" ? 65_536 : 8192;

/** A case stops repeating once it has taken this long, if it has had half of its runs and at least a few. */
const CASE_MS = 3000;
const MIN_RUNS = 3;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** A scratch folder with the two yardsticks. Each case takes turns with its yardstick, so both meet the same noise. */
export class Bench {
  env: Record<string, string> = {};
  readonly #empty: string;
  readonly #pipe: string;

  /** `shared` is a folder that lasts from one file of cases to the next. */
  constructor(
    readonly binary: string,
    readonly root: string,
    readonly shared: string,
  ) {
    this.useHome("home");
    this.#empty = yardstickProgram(shared, "empty");
    this.#pipe = join(root, "pipe");
    this.exec(root, ["mkfifo", this.#pipe]);
  }

  /** Switches to a scratch home, with its own store, and returns its path. */
  useHome(name: string): string {
    const home = dirname(
      this.write(join(name, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n"),
    );
    const PATH = [dirname(Bun.which("git") ?? "/usr/bin/git"), "/usr/bin", "/bin"].join(":");
    this.env = { HOME: home, PATH, TMPDIR: this.root, TZ: "UTC", GIT_CONFIG_NOSYSTEM: "1" };
    return home;
  }

  context(cwd: string): Context {
    return {
      env: this.env,
      cwd,
      home: this.env.HOME ?? "",
      platform: process.platform,
      now: Date.now,
      self: [this.binary],
    };
  }

  /** Writes a file under the scratch folder and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = name.startsWith(this.root) ? name : join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Runs a program that must succeed, and returns its output. */
  exec(cwd: string, command: string[], input?: string): string {
    return this.#spawn({ command, cwd, input }, "pipe").stdout?.toString() ?? "";
  }

  /** Times a case and prints its row. */
  async time(timed: Case): Promise<void> {
    const { work, run, less, parse, target, targetMegabytes, runs = parse ? 5 : 41 } = timed;
    const { name: unit, run: yardstick } = timed.yardstick ?? this.#yardstick(parse);
    const times = { run: [] as number[], less: [0], yardstick: [] as number[] };
    let megabytes = 0;
    if (less) times.less = [];
    const deadline = performance.now() + CASE_MS;
    const isEnough = (rounds: number) =>
      rounds >= runs || (rounds >= Math.max(MIN_RUNS, runs / 2) && performance.now() > deadline);
    for (let round = 0; !isEnough(round); round++) {
      const result = typeof run === "function" ? { ms: await run(), megabytes: 0 } : this.#time(run);
      times.run.push(result.ms);
      megabytes = Math.max(megabytes, result.megabytes);
      if (less) times.less.push(this.#time(less).ms);
      times.yardstick.push(this.#time(yardstick).ms);
    }
    const ms = median(times.run) - median(times.less);
    this.printRow({ work, ms, unit, yardstickMs: median(times.yardstick), target, megabytes, targetMegabytes });
  }

  /** F in CPU time, by a meter from `all-cpu.ts`. */
  emptyCpu(cpu: (work: () => void) => number): number {
    return cpu(() => this.#spawn({ command: [this.#empty] }, "ignore"));
  }

  printRow({ work, ms, unit, yardstickMs, target, megabytes = 0, targetMegabytes }: Row): void {
    const ratio = ms / yardstickMs;
    const missed = ratio > (target ?? Infinity) || megabytes > (targetMegabytes ?? Infinity);
    const memory = (value?: number) => (targetMegabytes ? `, ${value?.toFixed(0)} MB` : "");
    const cells = [
      work,
      `${ms.toFixed(1)} ms`,
      `${unit} = ${yardstickMs.toFixed(1)} ms`,
      `${ratio.toFixed(2)} ${unit}${memory(megabytes)}`,
      target ? `${Number(target.toFixed(2))} ${unit}${memory(targetMegabytes)}${missed ? " (missed)" : ""}` : "",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }

  #yardstick(parse?: string[]): { name: string; run: Run } {
    if (!parse) return { name: "F", run: { command: [this.#empty] } };
    return {
      name: "P",
      run: { command: [yardstickProgram(this.shared, "parse"), this.write("inputs", parse.join("\n"))] },
    };
  }

  #time(run: Run): { ms: number; megabytes: number } {
    run.prepare?.();
    const { ms, resourceUsage } = this.#spawn(run, "ignore");
    run.settle?.();
    return { ms, megabytes: resourceUsage.maxRSS / 2 ** 20 };
  }

  #spawn({ command, cwd = this.root, input, env }: Run, stdout: "pipe" | "ignore") {
    const bytes = input ? Buffer.from(input) : undefined;
    const stdin = bytes && bytes.length <= PIPE_BYTES ? this.#filledPipe(bytes) : (bytes ?? "ignore");
    const start = performance.now();
    const result = Bun.spawnSync(command, { cwd, env: { ...this.env, ...env }, stdin, stdout });
    const ms = performance.now() - start;
    if (typeof stdin === "number") closeSync(stdin);
    if (!result.success) throw new Error(`${command.join(" ")} failed:\n${result.stderr}`);
    return { ms, stdout: result.stdout, resourceUsage: result.resourceUsage };
  }

  /** Given bytes, Bun would hand over a file in memory, which is quicker to read than the pipe that an assistant gives. */
  #filledPipe(bytes: Buffer): number {
    const writer = openSync(this.#pipe, "r+");
    const reader = openSync(this.#pipe, "r");
    writeFileSync(writer, bytes);
    closeSync(writer);
    return reader;
  }
}
