import type { JobKind } from "../runtime/queue.ts";

export const COMMIT_JOB = "attribute lines";
export const SYNC_JOB = "sync notes";

export const attributionJobs: JobKind[] = [
  {
    name: COMMIT_JOB,
    on: ["commit", "rewrite"],
    load: async () => (await import("./after-commit.ts")).afterCommit,
  },
  { name: SYNC_JOB, on: [], load: async () => (await import("./pre-push.ts")).afterPush },
];
