/** A pattern of many words tries each of them at every character. A table of how they begin rules out most places at once. */

/** The last three letters, by five bits of each, which are the same in either case. */
const withLetter = (letters: number, code: number): number => ((letters << 5) | (code & 31)) & 0x7fff;

function startAt(text: string, start: number): number {
  let letters = 0;
  for (let at = start; at < start + 3; at++) letters = withLetter(letters, at < text.length ? text.charCodeAt(at) : 0);
  return letters;
}

/**
 * For up to 255 words in lower case, of two letters or more. The result visits each place in a text where one ends, in
 * any case and inside other words too. Of several that begin at one place, it takes the longest.
 */
export function wordFinder(words: string[]): (text: string, visit: (end: number) => void) => void {
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  /** By three letters, the number of the group of words that may begin with them. */
  const groupOf = new Uint8Array(0x8000);
  const groups: string[][] = [[]];
  for (const word of longestFirst) {
    const first = startAt(word, 0);
    for (let start = first; start < first + (word.length < 3 ? 32 : 1); start++) {
      groupOf[start] ||= groups.push([]) - 1;
      groups[groupOf[start] as number]?.push(word);
    }
  }
  return (text, visit) => {
    for (
      let start = nextStart(groupOf, text, 0);
      start < text.length - 1;
      start = nextStart(groupOf, text, start + 1)
    ) {
      const group = groups[groupOf[startAt(text, start)] as number];
      const word = group?.find((each) => text.slice(start, start + each.length).toLowerCase() === each);
      if (word) visit(start + word.length);
    }
  };
}

/** The next place where a word may begin. The last two letters always count as one, as a short word there has no third. */
function nextStart(groupOf: Uint8Array, text: string, from: number): number {
  let letters = 0;
  for (let at = from; at < text.length; at++) {
    letters = withLetter(letters, text.charCodeAt(at));
    if (groupOf[letters] !== 0 && at >= from + 2) return at - 2;
  }
  return Math.max(from, text.length - 2);
}
