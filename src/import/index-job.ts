import type { JobRunner } from "../runtime/queue.ts";
import { catchUp } from "../search/search-index.ts";
import { SeenItems } from "./seen-items.ts";

/** Does the filing that a turn or an import leaves behind. */
export const indexJob: JobRunner = async ({ store }) => {
  catchUp(store);
  new SeenItems(store).file();
};
