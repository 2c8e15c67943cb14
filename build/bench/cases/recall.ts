import { join } from "node:path";
import { type Checkout, findCheckout } from "../../../src/git/checkout.ts";
import { Store } from "../../../src/store/store.ts";
import { fillStore, makeRepository, sourcePath } from "../data.ts";
import type { Cases } from "../harness.ts";
import { addHistory } from "./lines.ts";

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "recall", Math.ceil(50_000 * scale));
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  const store = new Store(bench.context(cwd));
  addHistory(bench, store, findCheckout(cwd) as Checkout, Math.ceil(1000 * scale));
  store.close();
  const convtrack = (...args: string[]) => bench.exec(cwd, [bench.binary, ...args]);
  convtrack("import");

  const busy = "app/file0.ts";
  await bench.time({
    work: "`context` of the busiest file, less `git blame`",
    run: { command: [bench.binary, "context", busy], cwd },
    less: { command: ["git", "blame", busy], cwd },
    target: 8,
    runs: 15,
  });

  convtrack("config", "set", "recall", "true");
  const command = [bench.binary, "hook", "PostToolUse", "--from", "claude"];
  const payload = (tool_name: string, tool_input: object) =>
    JSON.stringify({ session_id: crypto.randomUUID(), cwd, hook_event_name: "PostToolUse", tool_name, tool_input });
  const read = (path: string) => payload("Read", { file_path: join(cwd, path) });
  bench.exec(cwd, command, read(busy));
  convtrack("flush");
  if (!bench.exec(cwd, command, read(busy))) throw new Error("The hook recalled nothing");
  const hooks = {
    "the busiest file": () => read(busy),
    "the same through the shell": () => payload("Bash", { command: `nl -ba ${busy} | sed -n 1,200p` }),
    "a file with no history": () => read(sourcePath(7)),
  };
  for (const [name, input] of Object.entries(hooks)) {
    // A session is told only once, so each run is a new one.
    const run = {
      command,
      cwd,
      input: "",
      prepare: () => void Object.assign(run, { input: input() }),
    };
    await bench.time({ work: `Hook with \`recall\`, ${name}`, run, target: 8 });
  }
};
