import type { JobKind } from "../runtime/queue.ts";
import { PREPARE_JOB, SEND_JOB } from "./job-names.ts";

export const ingestJobs: JobKind[] = [
  { name: PREPARE_JOB, on: ["session-end"], load: async () => (await import("./background.ts")).prepareSession },
  {
    name: SEND_JOB,
    on: [],
    load: async () => (await import("./background.ts")).sendDue,
    async wakeAt(runtime) {
      const everOn = runtime.store.get("SELECT 1 FROM ingest_periods UNION ALL SELECT 1 FROM ingest_parts LIMIT 1");
      return everOn ? (await import("./background.ts")).nextDeadline(runtime) : undefined;
    },
  },
];
