import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "OpenCode",
  signs: ({ named }) => ({ certain: named }),
};
