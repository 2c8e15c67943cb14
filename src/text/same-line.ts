/**
 * When two lines are the same. Each degree gives the form in which lines are compared, and overlooks all that the
 * one before it does: `trimmed`, `unspaced`, `unwrapped`, `tokensOf`. `keyOf` in `line-keys.ts` is the degree that
 * notes store. Those from `keyOf` on are for text that a formatter may have been through, and overlook a dropped `;`.
 * None overlooks a changed word or operator. docs/matcher.md has the table.
 */

export const trimmed = (line: string): string => line.trim();

export const unspaced = (text = ""): string => text.replace(/\s+/g, "");

/** Also without separators and quotes, so that it is the same wherever the lines are broken. */
export const unwrapped = (text = ""): string => text.replace(/[\s,;'"`]+/g, "");

/** Also without the round and curly brackets that formatters add, or a shell's escapes. A space follows each token but the last. */
export const tokensOf = (text: string): string => (text.match(/[\p{L}\p{N}_]+|[^\s,;'"`(){}\\]/gu) ?? []).join(" ");

/** `tokensOf` with no spaces, which is quicker to make. */
export const joinedTokens = (text: string): string => text.replace(/[\s,;'"`(){}\\]+/g, "");
