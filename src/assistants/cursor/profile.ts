import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Cursor",
  coAuthor: /<(cursoragent|noreply)@cursor\.com>/i,
  author: { name: "Cursor", email: "noreply@cursor.com" },
  reportsCallsTwice: true,
  hidesSubagents: true,
  sessionVariable: "CURSOR_CONVERSATION_ID",
  folderVariable: "CURSOR_PROJECT_DIR",
  eventNames: {
    tool: ["afterfileedit", "aftershellexecution", "aftermcpexecution", "afteragentresponse"],
    turn: ["beforesubmitprompt"],
    ignored: ["aftermcpexecution", "aftertabfileedit", "afteragentthought"],
  },
  // It also runs the hooks that were written for Claude Code, so its payload counts for more than `from`.
  hookReply(event, from, payload) {
    if (from !== "cursor" && !payload.includes('"cursor_version"')) return undefined;
    return event.includes("prompt") ? '{"continue":true}' : "{}";
  },
  signs: ({ payload, named, dated }) => ({
    certain: "cursor_version" in payload || "conversation_id" in payload,
    possible: named && !dated,
  }),
};
