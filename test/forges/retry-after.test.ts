import { expect, test } from "bun:test";
import { retryAfter } from "../../src/system/http.ts";

test.each([
  ["120", 120_000],
  ["1.5", 1500],
  ["Sat, 02 Jan 2027 09:01:00 GMT", 60_000],
  ["Sat, 02 Jan 2027 08:00:00 GMT", 0],
  ["soon", undefined],
  [null, undefined],
])("Retry-After: %p asks for %p ms", (header, wait) => {
  expect(retryAfter(header, Date.UTC(2027, 0, 2, 9))).toBe(wait);
});
