import type { JobRunner } from "../capture/jobs.ts";
import { catchUp } from "./search-index.ts";
import { Taken } from "./taken.ts";

/** Does the filing that a turn or an import leaves behind. */
export const indexJob: JobRunner = async ({ store }) => {
  catchUp(store);
  new Taken(store).file();
};
