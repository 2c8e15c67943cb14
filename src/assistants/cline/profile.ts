import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Cline",
  shellVariable: "CLINE_CONNECTOR_CLI_LAUNCH",
  signs: ({ named }) => ({ certain: named }),
};
