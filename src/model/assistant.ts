export const ASSISTANT_NAMES = [
  "claude",
  "codex",
  "gemini",
  "cursor",
  "copilot",
  "vscode",
  "opencode",
  "kilo",
  "pi",
  "cline",
  "antigravity",
] as const;

export type AssistantName = (typeof ASSISTANT_NAMES)[number];

/** Who held a session. `generic` is any other tool, seen through `hook start|action|end`, `monitor` or the library. */
export type Assistant = AssistantName | "generic";
