import { DAY } from "../text/format.ts";

/** Work that is older than this when a commit is authored is not looked for in it. */
export const MEMORY = 90 * DAY;

/** Commit times are whole seconds, and a container's clock may be a little off. */
export const CLOCK_SKEW = 30_000;
