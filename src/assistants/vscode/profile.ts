import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "VS Code",
  author: { name: "Copilot", email: "noreply@github.com" },
  sessionOptional: true,
  signs: ({ payload, transcript, named, dated }) => ({
    likely: dated && (transcript.includes("/transcripts/") || "hookEventName" in payload || "tool_response" in payload),
    possible: named,
  }),
};
