import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Copilot CLI",
  coAuthor: /^(GitHub )?Copilot\b/i,
  author: { name: "Copilot", email: "noreply@github.com" },
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  lookingTools: ["view", "grep", "rg", "glob", "web_fetch", "web_search"],
  eventNames: { turn: ["userpromptsubmitted", "agentstop"] },
  signs: ({ payload, transcript, named, dated }) => ({
    certain: "sessionId" in payload && typeof payload.timestamp === "number",
    likely: dated && (transcript.includes("/session-state/") || "tool_result" in payload),
    possible: named,
    fallback: dated,
  }),
};
