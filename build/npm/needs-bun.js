throw new Error(
  "The convtrack library runs on Bun, whose SQLite it uses. From Node, run the `convtrack` command with --json.",
);

// Node checks imported names before it runs anything, and would complain of those instead.
export let ChangeAnalyzer, ConfigManager, ConversationTracker, Failure;
export let GitProviderFactory, MergeRequestProviderFactory, TalkFileManager;
