import type { AssistantName } from "../model/assistant.ts";
import { claude } from "./claude/transcript.ts";
import type { TranscriptFormat } from "./format.ts";

export const FORMATS: [AssistantName, TranscriptFormat][] = [["claude", claude]];
