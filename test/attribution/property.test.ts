import { expect, test } from "bun:test";
import { playHistory } from "./histories.ts";

/** `CONVTRACK_HISTORIES=300 bun test test/attribution/property` plays more of them, and prints the totals. */
const count = Number(process.env.CONVTRACK_HISTORIES ?? 8);

for (const mode of ["live", "import"]) {
  test(
    `${mode}: no line of a person's is credited, and 98% of an assistant's go to the right prompt`,
    async () => {
      const total = { human: 0, assistant: 0, either: 0, found: 0, wronglyCredited: [] };
      for (let seed = 1; seed <= count; seed++) {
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
