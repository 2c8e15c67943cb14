/** The job that hides a checkout's summaries from other tools, wherever they are hidden from git. */

import { join } from "node:path";
import { mayBeTracked } from "../git/tracked.ts";
import type { JobRunner } from "../runtime/queue.ts";
import { checkoutOnDisk } from "../store/checkouts.ts";
import { findTalk, INDEX, readTalk } from "./folder.ts";
import { clearIndex } from "./index-file.ts";
import { summaryNames } from "./scaffold.ts";
import { applyChange, canHideIndex, hiddenFolders, visibilityChanges } from "./visibility.ts";

/** It goes by what git hides and not by the settings, which may have named other folders in the past. */
export const hideSummaries: JobRunner = async ({ context, store }, { checkout: id = 0 }) => {
  const checkout = checkoutOnDisk(store, id);
  if (!checkout) return;
  for (const talkDirectory of hiddenFolders(checkout)) {
    const folder = findTalk(checkout, { talkDirectory });
    if (!folder || !(readTalk(folder, INDEX) || summaryNames(folder).length)) continue;
    visibilityChanges(folder, true).forEach(applyChange);
    if (!canHideIndex(folder) && !mayBeTracked(context, checkout, join(folder.path, INDEX))) clearIndex(folder);
  }
};
