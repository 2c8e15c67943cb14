import type { JobKind } from "../runtime/queue.ts";

export const setupJobs: JobKind[] = [
  { name: "git hooks", on: ["visit", "prompt", "turn-end"], load: async () => (await import("./mend-job.ts")).mendJob },
];
