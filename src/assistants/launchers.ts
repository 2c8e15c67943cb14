import type { Assistant } from "../model/assistant.ts";
import { launcher as antigravity } from "./antigravity/launcher.ts";
import { launcher as claude } from "./claude/launcher.ts";
import { launcher as cline } from "./cline/launcher.ts";
import { launcher as codex } from "./codex/launcher.ts";
import { launcher as copilot } from "./copilot/launcher.ts";
import { launcher as cursor } from "./cursor/launcher.ts";
import { launcher as gemini } from "./gemini/launcher.ts";
import { KILO } from "./kilo/program.ts";
import type { Launcher } from "./launcher.ts";
import { launcherOf } from "./opencode/launcher.ts";
import { OPENCODE } from "./opencode/program.ts";
import { launcher as pi } from "./pi/launcher.ts";

/** Undefined for those that do not run at a terminal. */
export const LAUNCHERS: Record<Assistant, Launcher | undefined> = {
  claude,
  codex,
  gemini,
  cursor,
  copilot,
  vscode: undefined,
  opencode: launcherOf(OPENCODE),
  kilo: launcherOf(KILO),
  pi,
  cline,
  antigravity,
  generic: undefined,
};
