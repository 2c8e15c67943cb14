import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Codex",
  coAuthor: /<(codex|noreply)@openai\.com>/i,
  author: { name: "Codex", email: "noreply@openai.com" },
  sessionVariable: "CODEX_THREAD_ID",
  signs: ({ payload, transcript, named }) => ({
    certain: "turn_id" in payload || /\/rollout-[^/]+$/.test(transcript),
    possible: named,
  }),
};
