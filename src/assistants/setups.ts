/** Where each assistant keeps its settings, and what ours look like there. Plain data: `setup/` does the writing. */

import type { AssistantName } from "../model/assistant.ts";
import type { Context } from "../system/context.ts";
import { claudeDesktop, claudeSetup } from "./claude/setup.ts";
import { codexSetup } from "./codex/setup.ts";
import { copilotSetup } from "./copilot/setup.ts";
import { cursorSetup } from "./cursor/setup.ts";
import { geminiSetup } from "./gemini/setup.ts";
import type { AssistantSetup } from "./setup.ts";
import { vscodeSetup } from "./vscode/setup.ts";

export type SetupName = AssistantName | "claude-desktop";

export const SETUPS: Record<SetupName, (context: Context) => AssistantSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  cursor: cursorSetup,
  copilot: copilotSetup,
  vscode: vscodeSetup,
  "claude-desktop": claudeDesktop,
};

export const SETUP_NAMES = Object.keys(SETUPS) as SetupName[];
