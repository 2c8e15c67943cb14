/** How to run the real OpenCode, in both its versions, and Kilo. `real-assistants.ts` says what the fields are for. */
import { SUBAGENT_TASK } from "./scripted-model.ts";

const delegation = { description: "Delegate", prompt: SUBAGENT_TASK };

/** The model is named in a variable, so that the settings files hold only what `init` wrote. */
const envOf = (prefix) => (url) => ({
  [`${prefix}_CONFIG_CONTENT`]: JSON.stringify({
    model: "anthropic/claude-sonnet-4-5",
    provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "dummy" } } },
  }),
  [`${prefix}_DISABLE_MODELS_FETCH`]: "1",
  ANTHROPIC_API_KEY: "dummy",
  npm_config_offline: "true",
});

const first = {
  name: "opencode",
  ownProcesses: true,
  package: `opencode-linux-${process.arch}`,
  version: "1.19.5",
  program: `opencode-linux-${process.arch}/bin/opencode`,
  edit: (step, filePath) => [
    { name: "read", input: { filePath } },
    { name: "edit", input: { filePath, oldString: step.old, newString: step.new } },
  ],
  read: (_, filePath) => ({ name: "read", input: { filePath } }),
  write: (step, filePath) => ({ name: "write", input: { filePath, content: step.content } }),
  shell: (step) => ({ name: "bash", input: { command: step.shell, workdir: step.in, description: "Run a command" } }),
  mcp: ({ mcp, input }) => ({ name: `convtrack_${mcp}`, input }),
  subagent: () => ({ name: "task", input: { ...delegation, subagent_type: "general" } }),
  env: envOf("OPENCODE"),
  args: ({ prompt, resume }) => [
    "run",
    ...(resume ? ["--continue"] : []),
    ...(resume === "fork" ? ["--fork"] : []),
    prompt,
  ],
};

export const OPENCODES = {
  opencode1: first,
  opencode2: {
    ...first,
    package: `@opencode/cli-linux-${process.arch}`,
    version: "2.2.5",
    program: `@opencode/cli-linux-${process.arch}/bin/opencode`,
    edit: (step, path) => ({ name: "edit", input: { path, oldString: step.old, newString: step.new } }),
    read: (_, path) => ({ name: "read", input: { path } }),
    write: (step, path) => ({ name: "write", input: { path, content: step.content } }),
    shell: (step) => ({ name: "shell", input: { command: step.shell, workdir: step.in } }),
    subagent: () => ({ name: "subagent", input: { ...delegation, agent: "general" } }),
    mcp: ({ mcp, input }) => ({
      name: "execute",
      input: { code: `return await tools.convtrack.${mcp}(${JSON.stringify(input)})` },
    }),
  },
  kilo: {
    ...first,
    package: `@kilocode/cli-linux-${process.arch}`,
    version: "7.7.9",
    program: `@kilocode/cli-linux-${process.arch}/bin/kilo`,
    name: "kilo",
    env: envOf("KILO"),
    args: (turn) => first.args(turn).toSpliced(1, 0, "--auto"),
  },
};
