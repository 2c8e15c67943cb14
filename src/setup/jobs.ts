import type { JobKind } from "../capture/jobs.ts";

export const setupJobs: JobKind[] = [];
