import type { AssistantName } from "../model/assistant.ts";
import { provenanceDatabase } from "./claude/provenance-tool.ts";
import { claude } from "./claude/transcript.ts";
import { codex } from "./codex/transcript.ts";
import { copilot } from "./copilot/transcript.ts";
import { cursor } from "./cursor/transcript.ts";
import type { TranscriptFormat } from "./format.ts";
import { gemini } from "./gemini/transcript.ts";
import type { HistorySource } from "./history.ts";
import { vscodeChat, vscodeEvents } from "./vscode/transcript.ts";

/** The first that recognises a record is its format, so VS Code's events come before Copilot CLI's. */
export const FORMATS: [AssistantName, TranscriptFormat][] = [
  ["claude", claude],
  ["codex", codex],
  ["gemini", gemini],
  ["cursor", cursor],
  ["vscode", vscodeChat],
  ["vscode", vscodeEvents],
  ["copilot", copilot],
];

/** The sources that are not files of one session each. */
export const DATABASES: HistorySource[] = [provenanceDatabase];

export { provenanceSettings as promptLogSettings } from "./claude/provenance-tool.ts";
