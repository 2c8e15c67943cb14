import type { JobKind } from "../runtime/queue.ts";

export const RECOVER: JobKind = { name: "recover", on: [], load: async () => (await import("../import/recover.ts")).recover };

export const FOLLOW_AGAIN = "transcript's end";

export const historyJobs: JobKind[] = [
  { name: "transcript", on: ["turn-end", "session-end"], load: async () => (await import("../import/follow.ts")).follow },
  // The end of the next turn reads those lines anyway.
  { name: FOLLOW_AGAIN, on: [], droppedOn: "prompt", load: async () => (await import("../import/follow.ts")).followAgain },
  { name: "index", on: ["turn-end", "session-end"], load: async () => (await import("../import/index-job.ts")).indexJob },
  { name: "scrub", on: [], load: async () => (await import("../store/scrub.ts")).scrubJob },
];
