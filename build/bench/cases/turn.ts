/** All the CPU time of a turn with 8 reads and 2 writes, early and late in sessions of several shapes. */
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cpuMeter } from "../all-cpu.ts";
import { generator, makeRepository, sourcePath } from "../data.ts";
import { type Bench, type Cases, median } from "../harness.ts";

const TURNS = 100;
const FILES = 500;
/** The first turn is the median of this many sessions, and the last of this many turns around it. */
const SAMPLES = 15;

interface Shape {
  name: string;
  /** The file of a session's nth write. */
  file: (index: number) => string;
  commits?: boolean;
}

const SHAPES: Shape[] = [
  { name: "the same file", file: () => sourcePath(0) },
  { name: "other files each turn", file: (index) => sourcePath(index % FILES) },
  { name: "new files each turn", file: (index) => `src/new/file${index}.ts` },
  { name: "a commit after each turn", file: (index) => sourcePath(index % FILES), commits: true },
];

export const cases: Cases = async (bench) => {
  if (process.platform !== "linux") return;
  const cpu = cpuMeter();
  for (const [index, shape] of SHAPES.entries()) {
    const measure = (turn: () => number) => ({ ms: turn(), yardstick: bench.emptyCpu(cpu) });
    const report = (turn: string, samples: ReturnType<typeof measure>[]) =>
      bench.printRow({
        work: `All CPU of turn ${turn}, ${shape.name}`,
        ms: median(samples.map(({ ms }) => ms)),
        unit: "F",
        yardstickMs: median(samples.map(({ yardstick }) => yardstick)),
        target: 20,
      });
    bench.useHome(`turn-${index}`);
    const cwd = makeRepository(bench, `turn-${index}-repo`, FILES);
    bench.exec(cwd, [bench.binary, "init", "--assistant", "claude"]);
    const first = Array.from({ length: SAMPLES }, (_, seed) => {
      const sample = measure(startSession(bench, cpu, cwd, shape, seed));
      cpu(() => bench.exec(cwd, ["sh", "-c", "git reset -q --hard && git clean -qfd src"]));
      return sample;
    });
    report("1", first);
    const turn = startSession(bench, cpu, cwd, shape, SAMPLES);
    for (let count = 1; count < TURNS - (SAMPLES >> 1); count++) turn();
    report(
      String(TURNS),
      Array.from({ length: SAMPLES }, () => measure(turn)),
    );
  }
};

type Hooks = Record<string, { matcher?: string; hooks: { command: string }[] }[]>;

/** Plays Claude Code: it writes a transcript, and runs the hooks that `init` installed. Each call is a turn, and gives its CPU time. */
function startSession(bench: Bench, cpu: ReturnType<typeof cpuMeter>, cwd: string, shape: Shape, seed: number) {
  const { sentence, code, below } = generator(seed + 1);
  const installed: Hooks = JSON.parse(readFileSync(join(cwd, ".claude/settings.local.json"), "utf8")).hooks;
  const sessionId = crypto.randomUUID();
  const transcript = bench.write(join(bench.env.HOME ?? "", `.claude/projects/-repo/${sessionId}.jsonl`), "");
  let parentUuid: string | null = null;
  let promptId = "";
  let writes = 0;

  // A model takes longer to answer than a worker to finish, so each has ended before the next event.
  function hook(event: string, fields: object, tool = ""): number {
    const common = { session_id: sessionId, transcript_path: transcript, cwd, prompt_id: promptId };
    const payload = JSON.stringify({ ...common, hook_event_name: event, ...fields });
    const handlers = (installed[event] ?? []).filter(({ matcher = "" }) => new RegExp(matcher).test(tool));
    return cpu(() => {
      for (const { command } of handlers.flatMap(({ hooks }) => hooks)) bench.exec(cwd, ["sh", "-c", command], payload);
    });
  }

  function record(type: string, message: object, more?: object): void {
    const [uuid, timestamp] = [crypto.randomUUID(), new Date().toISOString()];
    const line = { parentUuid, isSidechain: false, type, message, uuid, timestamp, ...more, cwd, sessionId };
    appendFileSync(transcript, `${JSON.stringify(line)}\n`);
    parentUuid = uuid;
  }

  function respond(block: object): void {
    const usage = { input_tokens: 4, cache_read_input_tokens: below(90_000), output_tokens: below(900) };
    record("assistant", { model: "claude-opus-5-6", id: crypto.randomUUID(), content: [block], usage });
  }

  function call(name: string, input: object, content: string, toolUseResult: object): number {
    const id = `toolu_${crypto.randomUUID()}`;
    respond({ type: "tool_use", id, name, input });
    record("user", { role: "user", content: [{ tool_use_id: id, type: "tool_result", content }] }, { toolUseResult });
    const fields = { tool_name: name, tool_input: input, tool_response: toolUseResult, tool_use_id: id };
    return hook("PostToolUse", { ...fields, duration_ms: 5 }, name);
  }

  function read(): number {
    const [file_path, content] = [join(cwd, sourcePath(below(FILES))), code(100)];
    return call("Read", { file_path }, content, { type: "text", file: { filePath: file_path, content } });
  }

  function write(): number {
    const file_path = join(cwd, shape.file(writes++));
    if (!existsSync(file_path)) {
      const content = code(40);
      bench.write(file_path, content);
      return call("Write", { file_path, content }, "Created.", { type: "create", originalFile: null });
    }
    const originalFile = readFileSync(file_path, "utf8");
    // The file keeps its length, or the figure would be that of a larger file rather than of a later turn.
    const lines = originalFile.split(/(?<=\n)/);
    const [old_string, new_string] = [lines.splice(below(lines.length - 5), 5).join(""), code(5)];
    bench.write(file_path, originalFile.replace(old_string, new_string));
    return call("Edit", { file_path, old_string, new_string }, "Updated.", { originalFile });
  }

  hook("SessionStart", { source: "startup" });
  return (): number => {
    promptId = crypto.randomUUID();
    const [prompt, reply] = [sentence(30), sentence(120)];
    let ms = hook("UserPromptSubmit", { prompt });
    record("user", { role: "user", content: prompt }, { promptId });
    for (let count = 0; count < 8; count++) ms += read();
    ms += write() + write();
    respond({ type: "text", text: reply });
    ms += hook("Stop", { last_assistant_message: reply });
    if (shape.commits) cpu(() => bench.exec(cwd, ["git", "commit", "-qam", "Change"]));
    return ms;
  };
}
