import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Pi",
  sessionVariable: "PI_SESSION_ID",
  lookingTools: ["read", "grep", "find", "ls"],
  signs: ({ named }) => ({ certain: named }),
};
