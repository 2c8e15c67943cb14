import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Pi",
  signs: ({ named }) => ({ certain: named }),
};
