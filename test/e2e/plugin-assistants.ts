/** Pi and Cline, described as `real-assistants.ts` describes the others. */
import { SUBAGENT_TASK } from "./scripted-model.ts";

const MODEL = "claude-sonnet-4-5";

export const PI = {
  name: "pi",
  package: "@earendil-works/pi-coding-agent",
  version: "1.11.0",
  program: ".bin/pi",
  // It needs a newer Node than Debian's, or Bun.
  runner: [process.execPath, "--no-env-file"],
  ownProcesses: true,
  edit: (step) => ({ name: "edit", input: { path: step.edit, edits: [{ oldText: step.old, newText: step.new }] } }),
  read: (step) => ({ name: "read", input: { path: step.read } }),
  write: (step) => ({ name: "write", input: { path: step.write, content: step.content } }),
  shell: (step) => ({ name: "bash", input: { command: step.shell } }),
  mcp: ({ mcp, input }) => ({ name: `mcp__convtrack__${mcp}`, input }),
  prepare: (home, folder, url) =>
    home.write({
      ".pi/agent/models.json": JSON.stringify({ providers: { anthropic: { baseUrl: url } } }),
      ".pi/agent/trust.json": JSON.stringify({ [folder]: true }),
    }),
  env: () => ({ ANTHROPIC_API_KEY: "dummy", PI_OFFLINE: "1" }),
  args: ({ prompt, resume, flags = [] }) => [
    ...["--provider", "anthropic", "--model", MODEL],
    ...(resume ? ["--continue"] : flags),
    ...["-p", prompt],
  ],
};

export const CLINE = {
  name: "cline",
  package: `@cline/cli-linux-${process.arch}`,
  version: "3.0.76",
  program: `@cline/cli-linux-${process.arch}/bin/cline`,
  ownProcesses: true,
  userServersOnly: true,
  // Only its terminal interface goes on with a session.
  cannotResume: true,
  edit: (step, path) => ({ name: "editor", input: { path, old_text: step.old, new_text: step.new } }),
  read: (_, path) => ({ name: "read_files", input: { files: [{ path }] } }),
  write: (step, path) => ({ name: "editor", input: { path, new_text: step.content } }),
  shell: (step) => ({ name: "run_commands", input: { commands: [step.shell] } }),
  mcp: ({ mcp, input }) => ({ name: `convtrack__${mcp}`, input }),
  subagent: () => ({ name: "spawn_agent", input: { systemPrompt: "Help.", task: SUBAGENT_TASK } }),
  prepare(home, _, url) {
    const settings = { provider: "anthropic", apiKey: "dummy", model: MODEL, baseUrl: `${url}/v1` };
    const anthropic = { settings, updatedAt: "2026-01-01T00:00:00.000Z", tokenSource: "manual" };
    const providers = { version: 1, lastUsedProvider: "anthropic", providers: { anthropic } };
    home.write({ ".cline/data/settings/providers.json": JSON.stringify(providers) });
  },
  env: () => ({}),
  args: ({ prompt }) => ["--act", prompt],
};
