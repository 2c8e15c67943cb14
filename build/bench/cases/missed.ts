/** `status` and a commit, beside thousands of transcripts of an assistant whose hooks have never fired. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../../../src/text/format.ts";
import { generator, makeRepository, sourcePath } from "../data.ts";
import type { Cases } from "../harness.ts";

export const cases: Cases = async (bench, scale) => {
  bench.useHome("missed");
  const [cwd, bare] = ["repo", "bare"].map((name) => makeRepository(bench, `missed-${name}`, 200)) as [string, string];
  const { sentence, code } = generator(1);

  function session(project: number, folder: string, content: string): void {
    const sessionId = crypto.randomUUID();
    const call = { type: "tool_use", id: sessionId, name: "Write", input: { file_path: `${folder}/new.ts`, content } };
    const result = { type: "tool_result", tool_use_id: sessionId, content: "Created." };
    const lines = [sentence(20), [call], [result]].map((said, index) => {
      const type = index === 1 ? "assistant" : "user";
      const [uuid, timestamp] = [crypto.randomUUID(), new Date().toISOString()];
      return `${JSON.stringify({ type, message: { role: type, content: said }, uuid, timestamp, cwd: folder, sessionId })}\n`;
    });
    bench.write(join(bench.env.HOME ?? "", `.claude/projects/-project${project}/${sessionId}.jsonl`), lines.join(""));
  }

  const count = 5000 * scale;
  for (let index = 0; index < count; index++) session(index % 100, "/elsewhere", code(2));
  bench.exec(cwd, [bench.binary, "init", "--assistant", "claude,codex,gemini,cursor,copilot,vscode"]);

  const settle = () => {
    bench.exec(cwd, [bench.binary, "flush"]);
    Bun.sleepSync(30);
  };
  const byHand = (folder: string) => () => appendFileSync(join(folder, sourcePath(1)), code(5));
  const afterSession = () => {
    const content = code(20);
    session(0, cwd, content);
    bench.write(join(cwd, "new.ts"), content);
    bench.exec(cwd, ["git", "add", "new.ts"]);
    Bun.sleepSync(30);
  };
  const commit = ["git", "commit", "-qam", "Change"];
  const less = { command: commit, cwd: bare, prepare: byHand(bare) };
  const status = { command: [bench.binary, "status"], cwd };
  const gitStatus = { command: ["git", "--no-optional-locks", "status", "--porcelain", "-uall"], cwd };
  const label = `${grouped(count)} transcripts`;

  await bench.time({
    work: `Added to \`git commit\`, ${label}`,
    run: { command: commit, cwd, prepare: byHand(cwd), settle },
    less,
    target: 8.5,
  });
  await bench.time({ work: `\`status\` less one \`git status\`, ${label}`, run: status, less: gitStatus, target: 6 });
  await bench.time({
    work: `Added to a \`git commit\` that takes in a missed session, ${label}`,
    run: { command: commit, cwd, prepare: afterSession, settle },
    less,
  });
  if (!bench.exec(cwd, ["git", "log", "-1"]).includes("AI Provenance"))
    throw new Error("The timed commits have no block");
  await bench.time({
    work: `\`status\` that names missed sessions, ${label}`,
    run: status,
    less: gitStatus,
    target: 6,
  });
};
