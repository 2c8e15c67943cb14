import { expect, test } from "bun:test";
import { playHistory } from "./histories.ts";

/** Histories in which a person's `}`, blank line or idiom is hard to tell from an assistant's, each in its own way. */
const HARD = [
  52, 224, 339, 410, 445, 505, 579, 595, 677, 712, 776, 832, 2045, 2107, 3206, 3232, 3250, 3457, 3563, 3769, 4243, 4651,
  5529, 5735, 7071, 20315, 30007, 30479, 30502,
];

/** `CONVTRACK_HISTORIES=2001-2300 ./build/test.sh test/attribution/property` plays those seeds, and prints the totals. */
const [first, last] = (process.env.CONVTRACK_HISTORIES ?? "1-8").replace(/^\d+$/, "1-$&").split("-").map(Number);
const count = last - first + 1;

for (const mode of ["live", "import"]) {
  test(
    `${mode}: no line of a person's is credited, and 98% of an assistant's go to the right prompt`,
    async () => {
      const total = { human: 0, assistant: 0, either: 0, found: 0, wronglyCredited: [] };
      for (let seed = first; seed <= last; seed++) {
        const tally = await playHistory(seed, mode);
        for (const name of ["human", "assistant", "either", "found"]) total[name] += tally[name];
        total.wronglyCredited.push(...tally.wronglyCredited);
      }
      if (process.env.CONVTRACK_HISTORIES) console.log(mode, total);
      expect(total.wronglyCredited).toEqual([]);
      expect(Math.min(total.human, total.assistant)).toBeGreaterThan(count * 10);
      expect(total.found / total.assistant).toBeGreaterThanOrEqual(0.98);
    },
    count * 10_000,
  );
}

test.each(HARD)("no line of a person's is credited in history %d", async (seed) => {
  for (const mode of ["live", "import"]) expect((await playHistory(seed, mode)).wronglyCredited).toEqual([]);
});
