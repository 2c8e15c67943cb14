/// <reference path="./ambient.d.ts" />
export type { Change as IChange } from "./library/change-analyzer.ts";
export { type Change, ChangeAnalyzer } from "./library/change-analyzer.ts";
export { ConfigManager, type Configuration, type Surroundings } from "./library/config-manager.ts";
export type { ConversationSummary as IConversationSummary } from "./library/conversation-tracker.ts";
export { type ConversationSummary, ConversationTracker } from "./library/conversation-tracker.ts";
export {
  type GitProvider,
  GitProviderFactory,
  type MergeRequest,
  type MergeRequestProvider,
  MergeRequestProviderFactory,
} from "./library/providers.ts";
export { TalkFileManager } from "./library/talk-file-manager.ts";
export type { ToolUse, ToolUse as IToolUse } from "./library/tool-use.ts";
export type { Impact, Kind } from "./model/change.ts";
export { Failure } from "./system/failure.ts";
