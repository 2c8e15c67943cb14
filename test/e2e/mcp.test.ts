import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";

test("after nothing more than init, Claude Code calls a tool and gets the answer", async () => {
  const repo = new Sandbox().repo();
  expect(repo.convtrack("init", "--assistant", "claude").status).toBe(0);
  const steps = [{ name: "mcp__convtrack__get_session_summary", input: {} }];
  const { requests } = await driveAssistant("claude", repo, { prompt: "What have I asked so far?", steps });
  const results = requests
    .flatMap((request) => request.messages ?? [])
    .flatMap((message) => message.content)
    .filter((block) => block.type === "tool_result");
  const { content } = results.at(-1);
  expect(JSON.parse(content[0]?.text ?? content)).toMatchObject({
    repo_path: repo.path,
    prompts: [{ text: "What have I asked so far?" }],
  });
}, 300_000);
