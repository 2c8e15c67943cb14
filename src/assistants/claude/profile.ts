import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Claude Code",
  coAuthor: /<noreply@anthropic\.com>/i,
  ingest: { client: "claude_code", keyPrefix: "cc" },
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  lookingTools: [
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
  ],
  signs: ({ transcript, named, dated, hasSession }) => ({
    certain: transcript.includes("/.claude/projects/"),
    possible: named && !dated,
    fallback: hasSession,
  }),
};
