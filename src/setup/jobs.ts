import type { JobKind } from "../capture/jobs.ts";

export const setupJobs: JobKind[] = [
  { name: "git hooks", on: ["visit", "prompt", "turn-end"], load: async () => (await import("./mend-job.ts")).mendJob },
];
