import { profile as opencode } from "../opencode/profile.ts";
import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Kilo",
  shellVariable: "KILO_PID",
  lookingTools: opencode.lookingTools,
  signs: ({ named }) => ({ certain: named }),
};
