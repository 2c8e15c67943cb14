import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Antigravity",
  signs: () => ({}),
};
