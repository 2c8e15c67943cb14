import type { Cases } from "../harness.ts";

const OUTPUT = "export const total = items.reduce((sum, item) => sum + item.price, 0);\n".repeat(60);
const TURNS_PER_MEGABYTE = 200;
const BEGAN = Date.UTC(2026, 5, 1);

const words = (text: string) => [{ type: "text", text }];

function piSession(turns: number): string {
  const messages = Array.from({ length: turns }, (_, turn) => [
    { role: "user", content: words(`Check part ${turn}`) },
    { role: "assistant", content: [{ type: "toolCall", id: `c${turn}`, name: "read", arguments: { path: "a.js" } }] },
    { role: "toolResult", toolCallId: `c${turn}`, content: words(OUTPUT) },
    { role: "assistant", content: words("It is fine."), usage: { input: 100, output: 20 } },
  ]).flat();
  const entries = messages.map((message, index) => ({
    type: "message",
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    timestamp: new Date(BEGAN + index).toISOString(),
    message,
  }));
  return [{ type: "session", id: "s", cwd: "/shop" }, ...entries].map((each) => `${JSON.stringify(each)}\n`).join("");
}

function clineSession(turns: number) {
  const messages = Array.from({ length: turns }, (_, turn) => [
    { role: "user", content: words(`<user_input mode="act">Check part ${turn}</user_input>`) },
    { role: "assistant", content: [{ type: "tool_use", id: `c${turn}`, name: "read_files", input: ["a.js"] }] },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: `c${turn}`, content: [{ result: OUTPUT, success: true }] }],
    },
    { role: "assistant", content: words("It is fine."), metrics: { inputTokens: 100, outputTokens: 20 } },
  ]).flat();
  const numbered = messages.map((message, index) => ({ id: `m${index}`, ts: BEGAN + index, ...message }));
  return { version: 1, updated_at: "2026-06-01T00:00:00Z", sessionId: "s", messages: numbered };
}

export const cases: Cases = async (bench, scale) => {
  const megabytes = Math.ceil(20 * scale);
  const read = (path: string, ...flags: string[]) => ({
    command: [bench.binary, "read", path, "--user", "--assistant", "--tools", ...flags],
  });
  const pi = bench.write("pi.jsonl", piSession(megabytes * TURNS_PER_MEGABYTE));
  await bench.time({ work: `\`read\` of ${megabytes} MB of Pi's`, run: read(pi), parse: [pi], target: 2.5 });
  await bench.time({ work: `\`read --last 50\` of ${megabytes} MB of Pi's`, run: read(pi, "--last", "50"), target: 4 });
  const session = clineSession(megabytes * TURNS_PER_MEGABYTE);
  const cline = bench.write("s.messages.json", JSON.stringify(session, null, 2));
  const oneLine = bench.write("one-line.json", `${JSON.stringify(session)}\n`);
  await bench.time({ work: `\`read\` of ${megabytes} MB of Cline's`, run: read(cline), parse: [oneLine], target: 2.5 });
};
