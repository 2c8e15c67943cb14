import { type Checkout, findCheckout } from "../../../src/git/checkout.ts";
import { Store } from "../../../src/store/store.ts";
import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { addHistory } from "./lines.ts";

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "review", 5000);
  bench.useHome("review-home");
  using store = new Store(bench.context(cwd));
  addHistory(bench, store, findCheckout(cwd) as Checkout, Math.max(20, 200 * scale));
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  for (const [work, range] of Object.entries({ "one commit": "HEAD", "12 commits": "HEAD~12..HEAD" })) {
    const command = [bench.binary, "report", range, "--json"];
    bench.exec(cwd, command);
    await bench.time({ work: `\`report\` of ${work}`, run: { command, cwd }, runs: 5 });
  }
};
