/** Tells a command's lines from those that someone else may have written, in one file's change. */

/** `replaced` is the text that stood in the line's place, and `follows` says that the line before it was accepted. */
type Test = (line: string, replaced: string, follows: boolean) => boolean;

/** `after`, with the added lines that pass a test undone. Removed lines come back too, if `removals` is set. */
function undo(before: string, after: string, passes: Test, removals: boolean): string {
  const parts = Bun.diff.lines(before, after);
  let result = "";
  for (const [index, { value, added, removed }] of parts.entries()) {
    if (!added) {
      if (!removed || (removals && !parts[index + 1]?.added)) result += value;
      continue;
    }
    const replaced = parts[index - 1]?.removed ? (parts[index - 1]?.value ?? "") : "";
    const lines = value.split(/(?<=\n)/);
    let follows = false;
    const kept = lines.filter((line) => {
      follows = passes(line, replaced, follows);
      return !follows;
    });
    result += (kept.length < lines.length ? replaced : "") + kept.join("");
  }
  return result;
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The file without the changes that a command spells out, as `echo` and `sed` do. */
export function withoutSpelled(command: string, before: string, after: string): string {
  const typed = new Set(wordsOf(command.replace(/\\[nt]/g, " ")));
  const known = new Map<string, Set<string>>();
  const isSpelled: Test = (line, replaced, follows) => {
    const old = known.getOrInsertComputed(replaced, () => new Set(wordsOf(replaced)));
    const words = wordsOf(line);
    const fresh = words.filter((word) => !old.has(word));
    if (!fresh.every((word) => typed.has(word))) return false;
    if (fresh.length > 0 && fresh.length < words.length) return true;
    return command.includes(line.trim()) && (words.length > 0 || (follows && /\n|\\n/.test(command)));
  };
  return undo(before, after, isSpelled, false);
}

/** What a formatter leaves of a text: its words and signs, without spacing, quotes, brackets or separators. */
const tokensOf = (text: string): string => (text.match(/[\p{L}\p{N}_]+|[^\s,;'"`(){}]/gu) ?? []).join(" ");

/** Looking for a line across the old ones' breaks costs a search, so in a vast change the rest are taken to be old. */
const MAX_SEARCHES = 5000;

/** The file without its new text. Lines that were only moved, rewrapped or requoted are still whoever's they were. */
export function withoutNew(before: string, after: string): string {
  const removed = Bun.diff.lines(before, after).flatMap((part) => (part.removed ? part.value.split("\n") : []));
  const lines = new Set(removed.map(tokensOf));
  const joined = ` ${tokensOf(removed.join("\n"))} `;
  let searches = 0;
  const isNew: Test = (line, replaced, follows) => {
    const tokens = tokensOf(line);
    if (!tokens) return follows || !replaced;
    return removed.length === 0 || (!lines.has(tokens) && searches++ < MAX_SEARCHES && !joined.includes(` ${tokens} `));
  };
  return undo(before, after, isNew, true);
}
