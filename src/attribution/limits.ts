import { DAY } from "../text/format.ts";

/** Work that is older than this when a commit is authored is not looked for in it. */
export const MEMORY = 90 * DAY;

/** Commit times are whole seconds, and a container's clock may be a little off. */
export const CLOCK_SKEW = 30_000;

/** A short run of lines is vouched for by one of its next few neighbours, if that is still within reach of it. */
export const NEIGHBOURS = 4;
export const REACH = 12;
