import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Kilo",
  signs: ({ named }) => ({ certain: named }),
};
