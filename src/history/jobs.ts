import type { JobKind } from "../capture/jobs.ts";

export const historyJobs: JobKind[] = [
  {
    name: "index",
    on: ["turn-end", "session-end"],
    load: async () => {
      const { catchUp } = await import("./search-index.ts");
      return async ({ store }) => void catchUp(store);
    },
  },
];
