import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "OpenCode",
  coAuthor: /@opencode\.ai>|^opencode(-agent)?\[bot\]/i,
  author: { name: "OpenCode", email: "noreply@opencode.ai" },
  // Only version 2 sets it.
  sessionVariable: "OPENCODE_SESSION_ID",
  shellVariable: "OPENCODE",
  lookingTools: ["read", "grep", "glob", "list", "webfetch", "websearch", "codesearch"],
  signs: ({ named }) => ({ certain: named }),
};
