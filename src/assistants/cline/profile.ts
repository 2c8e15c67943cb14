import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Cline",
  signs: ({ named }) => ({ certain: named }),
};
