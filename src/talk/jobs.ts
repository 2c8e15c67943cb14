import type { JobKind } from "../runtime/queue.ts";

export const PUBLISH = "publish";

export const talkJobs: JobKind[] = [
  { name: "hide summaries", on: ["visit"], load: async () => (await import("./hide.ts")).hideSummaries },
  { name: "summary", on: ["turn-end"], load: async () => (await import("./turn-end.ts")).endTurn },
  { name: "branch", on: ["session-end"], load: async () => (await import("./session-end.ts")).endSession },
  { name: PUBLISH, on: [], load: async () => (await import("./publish.ts")).publish },
  { name: "prune", on: ["commit"], load: async () => (await import("./merged-branches.ts")).pruneAfterCommit },
];
