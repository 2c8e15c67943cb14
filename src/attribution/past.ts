import type { Runtime } from "../capture/runtime.ts";
import type { Checkout } from "../git/checkout.ts";
import { listCommits, sinceOption } from "./commits.ts";
import { CLOCK_SKEW } from "./evidence.ts";
import { examine, type Occasion } from "./examine.ts";
import { countLines } from "./notes/note.ts";
import { openRepository } from "./repository.ts";

export interface PastAttribution {
  commits: number;
  /** Those with at least one credited line. */
  attributedCommits: number;
  addedLines: number;
  aiLines: number;
}

/** Attributes the commits of every branch and tag that were made after `since`, the time of the earliest new edit. */
export async function attributePast(
  runtime: Runtime,
  checkout: Checkout,
  { since, onProgress }: { since: number; onProgress?: Occasion["onProgress"] },
): Promise<PastAttribution> {
  const repository = openRepository(runtime, checkout);
  const refs = [`--exclude=${repository.config.settings.branchPrefix}*`, "--branches", "--remotes", "--tags"];
  const commits = listCommits(repository.git, [sinceOption(since - CLOCK_SKEW), ...refs], ["HEAD"]);
  const notes = [...(await examine(repository, commits, { importing: true, onProgress })).values()];
  return {
    commits: notes.length,
    attributedCommits: notes.filter((note) => note.ranges.length > 0).length,
    addedLines: notes.reduce((sum, note) => sum + note.addedLines, 0),
    aiLines: notes.reduce((sum, note) => sum + countLines(note.ranges), 0),
  };
}
