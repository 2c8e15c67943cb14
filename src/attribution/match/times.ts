import { DAY, MINUTE } from "../../text/format.ts";

/** Work that is older than this when a commit is authored is not looked for in it. */
export const MAX_EDIT_AGE = 90 * DAY;

/** Commit times are whole seconds, and a container's clock may be a little off. */
export const CLOCK_SKEW = 30_000;

/** Git's dates are whole seconds. Work after the author's date got in, if at all, by an amend or a fixup. */
export const isAfter = (at: number, gitDate: number): boolean => at >= gitDate + 1000;

/** A call that runs `git commit` this near to a commit's date may have made it. */
export const COMMIT_CALL_MS = 2 * MINUTE;
