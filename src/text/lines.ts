/** The lines that one text has and the other lacks, wherever they stand. Lines count as equal when their keys are. */
export function changedLines(before: string, after: string, keyOf: (line: string) => string) {
  const unmatched = new Map<string, number>();
  for (const key of before.split("\n").map(keyOf)) if (key) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const added: string[] = [];
  for (const key of after.split("\n").map(keyOf)) {
    const count = unmatched.get(key);
    if (count) unmatched.set(key, count - 1);
    else if (key) added.push(key);
  }
  return { added, removed: [...unmatched].flatMap(([key, count]) => Array<string>(count).fill(key)) };
}

/** From 0 to 1: how much of the longer text is in lines that both have. */
export function similarity(first: string, second: string): number {
  const { added, removed } = changedLines(first, second, (line) => line);
  return 1 - Math.max(added.join("").length, removed.join("").length) / Math.max(first.length, second.length, 1);
}
