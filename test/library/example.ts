import { writeFileSync } from "node:fs";
import {
  ChangeAnalyzer,
  ConfigManager,
  ConversationTracker,
  GitProviderFactory,
  type IConversationSummary,
  MergeRequestProviderFactory,
  TalkFileManager,
} from "convtrack";

const config = new ConfigManager({ branchPrefix: "ai-conversation-", authorName: "AI Assistant", autoCreateMR: true });
const tracker = new ConversationTracker(
  await GitProviderFactory.create(),
  await MergeRequestProviderFactory.autoDetect(),
  new TalkFileManager(),
  new ChangeAnalyzer(),
  config.getConfig(),
);

const id: string = await tracker.startConversation("Add new feature");
writeFileSync("feature.js", "export const feature = true;\n");
await tracker.trackToolUse({ name: "Edit", parameters: { file_path: "feature.js" }, filePath: "feature.js" });
const summary: IConversationSummary = await tracker.endConversation();
console.log(JSON.stringify({ id, summary }));
