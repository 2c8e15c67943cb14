import type { JobKind } from "../capture/jobs.ts";

export const historyJobs: JobKind[] = [
  { name: "transcript", on: ["turn-end", "session-end"], load: async () => (await import("./follow.ts")).follow },
  { name: "index", on: ["turn-end", "session-end"], load: async () => (await import("./index-job.ts")).indexJob },
  { name: "scrub", on: [], load: async () => (await import("./scrub.ts")).scrubJob },
];
