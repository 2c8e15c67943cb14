import { expect, test } from "bun:test";
import { HARD_HISTORIES } from "./hard-histories.ts";
import { playHistory } from "./histories.ts";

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

test.each(Object.entries(HARD_HISTORIES))("a person keeps %s", async (_, seed) => {
  for (const mode of ["live", "import"]) expect((await playHistory(seed, mode)).wronglyCredited).toEqual([]);
});
