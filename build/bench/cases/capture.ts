/** Hooks, commits and queries: once with an empty store and a small repository, and once with both large. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../../../src/system/folders.ts";
import { grouped } from "../../../src/text/format.ts";
import { fillStore, generator, makeRepository, sourcePath } from "../data.ts";
import type { Bench, Cases, Run } from "../harness.ts";

export const cases: Cases = async (bench, scale) => {
  await timeAll(bench, "small", 200, 0);
  await timeAll(bench, "large", 50_000 * scale, 100_000 * scale);
};

async function timeAll(bench: Bench, size: string, files: number, prompts: number): Promise<void> {
  bench.useHome(`capture-${size}`);
  const cwd = makeRepository(bench, `capture-${size}-repo`, files);
  if (prompts) fillStore(bench, cwd, prompts);
  const convtrack = (...args: string[]) => bench.exec(cwd, [bench.binary, ...args]);
  convtrack("init", "--assistant", "claude");
  const label = prompts ? `${grouped(prompts)} prompts, ${grouped(files)} files` : "empty store";
  const { sentence, code } = generator(1);
  const session_id = crypto.randomUUID();
  const payload = (event: string, fields: object) =>
    JSON.stringify({
      session_id,
      transcript_path: join(bench.root, "none.jsonl"),
      cwd,
      hook_event_name: event,
      ...fields,
    });
  const command = (event: string, from = "claude") => [bench.binary, "hook", event, "--from", from];
  // People do not type as fast as this loop runs, so the last worker is long gone when a hook starts.
  const settle = () => {
    convtrack("flush");
    Bun.sleepSync(30);
  };
  const hook = (event: string, fields: object, from?: string): Run => ({
    command: command(event, from),
    cwd,
    input: payload(event, fields),
    settle,
  });

  const file_path = join(cwd, sourcePath(1));
  const edit = {
    tool_name: "Edit",
    tool_input: { file_path, old_string: code(3), new_string: code(6) },
    tool_response: { originalFile: code(200) },
  };
  await bench.time({ work: `Tool hook, ${label}`, run: hook("PostToolUse", edit), target: 1.55 });
  await bench.time({
    work: `Prompt hook, ${label}`,
    run: hook("UserPromptSubmit", { prompt: sentence(40) }),
    target: 1.9,
  });
  await bench.time({
    work: `Turn-end hook, ${label}`,
    run: hook("Stop", { last_assistant_message: sentence(200) }),
    target: 1.9,
  });
  await bench.time({ work: `Session-end hook, ${label}`, run: hook("SessionEnd", { reason: "other" }), target: 1.9 });
  if (!prompts) {
    await bench.time({ work: "Tool hook, Gemini CLI", run: hook("AfterTool", edit, "gemini"), target: 1.55 });
    await bench.time({
      work: "Prompt hook, Cursor",
      run: hook("beforeSubmitPrompt", { prompt: sentence(40) }, "cursor"),
      target: 1.9,
    });
  }

  const turn = () => {
    const send = (event: string, fields: object) => bench.exec(cwd, command(event), payload(event, fields));
    send("UserPromptSubmit", { prompt: sentence(20) });
    const new_string = code(5);
    appendFileSync(file_path, new_string);
    send("PostToolUse", { tool_name: "Edit", tool_input: { file_path, old_string: "", new_string } });
    send("Stop", {});
    bench.exec(cwd, ["git", "add", file_path]);
    settle();
  };
  const byHand = () => {
    appendFileSync(file_path, code(5));
    bench.exec(cwd, ["git", "add", file_path]);
  };
  // Left in place, a commit that our hooks never saw would send the next one to git for its ancestry.
  const undo = () => void bench.exec(cwd, ["git", "reset", "-q", "--soft", "HEAD^"]);
  const commit = ["commit", "-qm", "Change"];
  const noHooks = [
    "-c",
    "core.hooksPath=/dev/null",
    ...["prepare-commit-msg", "commit-msg", "post-commit"].flatMap((name) => [
      "-c",
      `hook.convtrack-${name}.enabled=false`,
    ]),
  ];
  await bench.time({
    work: `Added to \`git commit\`, ${label}`,
    run: { command: ["git", ...commit], cwd, prepare: turn, settle },
    less: { command: ["git", ...noHooks, ...commit], cwd, prepare: byHand, settle: undo },
    target: 8.5,
    runs: 21,
  });
  const [bubblewrap, data] = [Bun.which("bwrap"), dataFolder(bench.context(cwd))];
  const sandboxed = bubblewrap && [bubblewrap, "--dev-bind", "/", "/", "--ro-bind", data, data];
  if (sandboxed) {
    await bench.time({
      work: `The same in a sandbox, ${label}`,
      run: { command: [...sandboxed, "git", ...commit], cwd, prepare: turn, settle },
      less: { command: [...sandboxed, "git", ...noHooks, ...commit], cwd, prepare: byHand, settle: undo },
    });
    const command = [...sandboxed, bench.binary, "sessions"];
    await bench.time({ work: `\`sessions\` in a sandbox, ${label}`, run: { command, cwd }, runs: 5 });
  }
  if (!bench.exec(cwd, ["git", "log", "-1"]).includes("AI Provenance"))
    throw new Error("The timed commits have no block");

  turn();
  const query = (name: string): Run => ({ command: [bench.binary, name], cwd });
  const gitStatus = { command: ["git", "--no-optional-locks", "status", "--porcelain", "-uall"], cwd };
  await bench.time({
    work: `\`status\` less one \`git status\`, ${label}`,
    run: query("status"),
    less: gitStatus,
    target: 6,
  });
  await bench.time({ work: `\`sessions\`, ${label}`, run: query("sessions"), target: 6 });
  await bench.time({ work: `\`show\`, ${label}`, run: query("show"), target: 6 });
}
