/** How to install each real assistant, point it at the scripted model, and spell a step as one of its tool calls. */
import { SUBAGENT_TASK } from "./scripted-model.ts";

const prefixed = (sign, text) => text.replace(/\n$/, "").replace(/^/gm, sign);
const codexExec = (expression) => ({ name: "exec", input: `text(await ${expression});` });
const codexPatch = (body) =>
  codexExec(`tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${body}\n*** End Patch\n`)})`);

function addSettings(home, file, settings) {
  home.write({
    [file]: JSON.stringify({ ...(home.has(file) && Bun.JSONC.parse(home.read(file))), ...settings }, null, 2),
  });
}

/** `prepare` gives the answers that a person would on first use: how to log in, and that the folder is trusted. */
export const ASSISTANTS = {
  claude: {
    package: `@anthropic-ai/claude-code-linux-${process.arch}`,
    version: "2.1.358",
    program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    edit: (step, file_path) => [
      { name: "Read", input: { file_path } },
      { name: "Edit", input: { file_path, old_string: step.old, new_string: step.new } },
    ],
    read: (_, file_path) => ({ name: "Read", input: { file_path } }),
    write: (step, file_path) => ({ name: "Write", input: { file_path, content: step.content } }),
    shell: (step) => ({ name: "Bash", input: { command: step.shell } }),
    mcp: ({ mcp, input }) => ({ name: `mcp__convtrack__${mcp}`, input }),
    subagent: (step) => ({
      name: "Agent",
      input: {
        description: "Delegate",
        prompt: SUBAGENT_TASK,
        subagent_type: "general-purpose",
        run_in_background: step.background ?? false,
      },
    }),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    args: ({ prompt, resume }) => [
      ...(resume ? ["-c"] : []),
      ...["-p", prompt, "--permission-mode", "acceptEdits"],
      ...["--allowedTools", "Read,Edit,Write,Bash,Agent,Skill,mcp__convtrack"],
    ],
  },
  codex: {
    package: "@openai/codex",
    version: "0.177.4",
    program: ".bin/codex",
    edit: (step) =>
      codexPatch(`*** Update File: ${step.edit}\n@@\n${prefixed("-", step.old)}\n${prefixed("+", step.new)}`),
    write: (step) => codexPatch(`*** Add File: ${step.write}\n${prefixed("+", step.content)}`),
    shell: (step) => codexExec(`tools.exec_command(${JSON.stringify({ cmd: step.shell })})`),
    mcp: ({ mcp, input }) => codexExec(`tools.mcp__convtrack__${mcp}(${JSON.stringify(input)})`),
    subagent: () => [
      {
        namespace: "collaboration",
        name: "spawn_agent",
        input: { task_name: "part", message: SUBAGENT_TASK, fork_turns: "none" },
      },
      { namespace: "collaboration", name: "wait_agent", input: {} },
    ],
    prepare(home, folder) {
      const config = home.has(".codex/config.toml") ? home.read(".codex/config.toml") : "";
      const table = `[projects.${JSON.stringify(folder)}]`;
      if (!config.includes(table)) home.write({ ".codex/config.toml": `${config}${table}\ntrust_level = "trusted"\n` });
    },
    env: () => ({}),
    // A person trusts hooks in Codex's /hooks screen; the flag is its documented stand-in for automation.
    args: ({ prompt, resume, trustsHooks = true }, url) => [
      ...["exec", "--sandbox", "danger-full-access", "-m", "gpt-6.2-sol"],
      ...(trustsHooks ? ["--dangerously-bypass-hook-trust"] : []),
      ...["-c", "model_provider=local", "-c", "analytics.enabled=false"],
      ...["-c", `model_providers.local={name="local",base_url="${url}/v1",wire_api="responses"}`],
      ...(resume ? ["resume", "--last"] : []),
      prompt,
    ],
  },
  gemini: {
    package: "@google/gemini-cli",
    version: "0.72.0",
    program: ".bin/gemini",
    edit: (step, file_path) => ({
      name: "replace",
      input: { file_path, instruction: "edit", old_string: step.old, new_string: step.new },
    }),
    read: (_, file_path) => ({ name: "read_file", input: { file_path } }),
    write: (step, file_path) => ({ name: "write_file", input: { file_path, content: step.content } }),
    shell: (step) => ({ name: "run_shell_command", input: { command: step.shell } }),
    mcp: ({ mcp, input }) => ({ name: `mcp_convtrack_${mcp}`, input }),
    subagent: () => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt: SUBAGENT_TASK } }),
    prepare: (home) =>
      addSettings(home, ".gemini/settings.json", {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
    env: (url) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    args: ({ prompt, resume }) => [
      "-m",
      "gemini-2.5-flash",
      "--yolo",
      ...(resume ? ["--resume", "latest"] : []),
      "-p",
      prompt,
    ],
  },
  copilot: {
    package: `@github/copilot-linux-${process.arch}`,
    version: "1.0.102",
    program: `@github/copilot-linux-${process.arch}/copilot`,
    edit: (step, path) => ({ name: "edit", input: { path, old_str: step.old, new_str: step.new } }),
    read: (_, path) => ({ name: "view", input: { path } }),
    write: (step, path) => ({ name: "create", input: { path, file_text: step.content } }),
    shell: (step) => ({ name: "bash", input: { command: step.shell, description: "Run a command" } }),
    mcp: ({ mcp, input }) => ({ name: `convtrack-${mcp}`, input }),
    subagent: () => ({
      name: "task",
      input: {
        name: "part",
        description: "Delegate",
        prompt: SUBAGENT_TASK,
        agent_type: "general-purpose",
        mode: "sync",
      },
    }),
    prepare: (home, folder) => addSettings(home, ".copilot/config.json", { trustedFolders: [folder] }),
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "claude-sonnet-4.5",
    }),
    args: ({ prompt, resume }) => [...(resume ? ["--continue"] : []), "--allow-all-tools", "-p", prompt],
  },
};
