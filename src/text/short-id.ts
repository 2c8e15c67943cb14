/** Sessions' ids as they are shown. A short id is how the whole one begins, so it works wherever an id is typed. */

/** No short id is shorter, unless the whole id is. convtrack 0.1 cut every id to this. */
export const MIN_ID = 8;
const MAX_ID = 40;
const TIME_ORDERED_UUID = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-/i;
const BEGINS_WITH_TIME = /^\d{13}_/;

/** Enough to take in some random digits. In a name that a tool made up, any part may be what sets it apart. */
function distinctLength(key: string): number {
  if (TIME_ORDERED_UUID.test(key)) return 18;
  return /^[\da-f]{8}/i.test(key) && !BEGINS_WITH_TIME.test(key) ? MIN_ID : MAX_ID;
}

/** What could upset the line around it becomes `_`. */
export const shortId = (key: string, length = distinctLength(key)): string =>
  key.slice(0, length).replace(/[^\w.:-]/gu, "_");

/** For sessions that are listed together: an id grows if another's begins the same. */
export function shortIds(keys: string[]): (key: string) => string {
  const isShared = (key: string, length: number) =>
    keys.some((other) => other !== key && other.startsWith(key.slice(0, length)));
  return (key) => {
    let length = distinctLength(key);
    while (length < key.length && isShared(key, length)) length++;
    return shortId(key, length);
  };
}

/** Whether two ids, each whole or cut to any length, can be one session's. */
export function idsAgree(one: string, other: string): boolean {
  const length = Math.max(MIN_ID, Math.min(one.length, other.length));
  return shortId(one, length) === shortId(other, length);
}
