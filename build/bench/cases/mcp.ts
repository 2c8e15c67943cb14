import { join } from "node:path";
import { fillStore, generator, makeRepository, sourcePath } from "../data.ts";
import type { Bench, Cases } from "../harness.ts";

/** A client that does no work of its own, so that the time is the server's. */
async function connect(bench: Bench, cwd: string) {
  const server = Bun.spawn([bench.binary, "mcp"], { cwd, env: bench.env, stdin: "pipe", stdout: "pipe" });
  const output = server.stdout.getReader();
  let id = 0;
  const send = (message: object) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    server.stdin.flush();
  };
  async function request(method: string, params: object): Promise<void> {
    send({ id: ++id, method, params });
    let reply = "";
    while (!reply.endsWith("\n")) reply += Buffer.from((await output.read()).value as Uint8Array).toString();
    const { result } = JSON.parse(reply);
    if (!result || result.isError) throw new Error(`${method} failed: ${reply}`);
  }
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  return {
    call: (name: string, input = {}) => request("tools/call", { name, arguments: input }),
    async close() {
      server.stdin.end();
      await server.exited;
    },
  };
}

/** A session whose five prompts have each written a file that is not yet committed. */
function leavePendingWork(bench: Bench, cwd: string): void {
  const { sentence, code } = generator(1);
  const hook = (event: string, fields: object) =>
    bench.exec(
      cwd,
      [bench.binary, "hook", event, "--from", "claude"],
      JSON.stringify({ session_id: "pending", cwd, ...fields }),
    );
  for (let turn = 0; turn < 5; turn++) {
    const content = code(50);
    hook("UserPromptSubmit", { prompt: sentence(20) });
    const file_path = bench.write(join(cwd, sourcePath(turn)), content);
    hook("PostToolUse", { tool_name: "Write", tool_input: { file_path, content } });
    hook("Stop", {});
  }
}

export const cases: Cases = async (bench, scale) => {
  const root = makeRepository(bench, "mcp", 100);
  fillStore(bench, root, 100_000 * scale);
  leavePendingWork(bench, root);
  bench.exec(root, [bench.binary, "search", "retry"]);
  bench.exec(root, [bench.binary, "flush"]);

  async function firstCall(): Promise<number> {
    const start = performance.now();
    const client = await connect(bench, root);
    await client.call("list_sessions");
    const ms = performance.now() - start;
    await client.close();
    return ms;
  }
  await bench.time({ work: "`mcp`, from its start to its first answer", run: firstCall, target: 12 });

  const client = await connect(bench, root);
  const calls = {
    list_sessions: {},
    get_session_summary: {},
    search: { query: "retry timeout" },
    get_uncommitted_work: {},
    generate_commit_context: {},
    why: { path: sourcePath(1), line: 3 },
  };
  for (const [name, input] of Object.entries(calls)) {
    const run = async () => {
      const start = performance.now();
      await client.call(name, input);
      return performance.now() - start;
    };
    await bench.time({ work: `\`mcp\`, a later \`${name}\` (target: 10 ms)`, run });
  }
  await client.close();
};
