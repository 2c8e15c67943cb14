/** Version numbers and ranges, in the notations that the package managers share. */

type Version = number[];

const compare = (a: Version, b: Version): number =>
  [0, 1, 2].map((index) => (a[index] ?? 0) - (b[index] ?? 0)).find(Boolean) ?? 0;

/** The lowest version that each alternative of a range allows, lowest first. A cap such as `<4` allows anything. */
const floorsOf = (range: string): Version[] =>
  range
    .split(/\|\|?/)
    .map((each) => each.replace(/(?:<=?|!=)\s*v?[\d.*]+/g, "").match(/\d+(?:[._]\d+)*/)?.[0] ?? "0")
    .map((version) => version.split(/[._]/).map(Number))
    .sort(compare);

/** Whether a range shuts out a whole release that it allowed. A patch is something that users are expected to take. */
export function raisesMinimum(before: string, after: string): boolean {
  const [[old = []], [now = []]] = [floorsOf(before), floorsOf(after)];
  return compare(now.slice(0, 2), old.slice(0, 2)) > 0;
}

const NUMBER = /\bv?\d+(?:\.\d+)*(?:-[\w.-]+)?|(?<=[=~^>])\d+(?:\.\d+)*/g;

/** Whether two specifications differ only by a patch or minor release. Before 1.0, a minor one counts as major. */
export function isSmallBump(before: string, after: string): boolean {
  const series = (text: string) =>
    text.replace(NUMBER, (version) => version.match(/^v?(?:0\.\d+|\d+)/)?.[0] ?? "").replace(/[\^~]/g, "");
  return series(before) === series(after);
}
