import type { JobKind } from "../capture/jobs.ts";

export const attributionJobs: JobKind[] = [];
