/** The tools that cannot change a file. They need no hook, since their calls are read from the transcript. */

/** Copilot CLI and Cursor match their hooks against these names too. */
export const CLAUDE_LOOKING = [
  "Read",
  "Grep",
  "Glob",
  "LS",
  "NotebookRead",
  "WebFetch",
  "WebSearch",
  "ToolSearch",
  "ListMcpResourcesTool",
  "ReadMcpResourceTool",
];

export const GEMINI_LOOKING = [
  "read_file",
  "read_many_files",
  "list_directory",
  "glob",
  "grep_search",
  "search_file_content",
  "web_fetch",
  "google_web_search",
];

/** As its transcripts name them. */
const COPILOT_LOOKING = ["view", "grep", "rg", "glob", "web_fetch", "web_search"];

const LOOKING = new Set([...CLAUDE_LOOKING, ...GEMINI_LOOKING, ...COPILOT_LOOKING]);

export const onlyLooks = (tool: string): boolean => LOOKING.has(tool);

/** Selects every tool but these, so that one which we do not know keeps its hook. It suits an anchored match too. */
export const matcherFor = (event: string, tools: string[]): { matcher?: string } =>
  event.includes("Tool") ? { matcher: `^(?!(${tools.join("|")})$).*` } : {};

export const isOurMatcher = (matcher: string): boolean => /^\^\(\?!\([\w|]+\)\$\)\.\*$/.test(matcher);
