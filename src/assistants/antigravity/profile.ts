import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Antigravity",
  sessionVariable: "ANTIGRAVITY_CONVERSATION_ID",
  signs: () => ({}),
};
