import { type Checkout, findCheckout } from "../../../src/git/checkout.ts";
import { Store } from "../../../src/store/store.ts";
import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { startUi } from "../ui-server.ts";
import { addHistory } from "./lines.ts";

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "review", Math.ceil(50_000 * scale));
  bench.useHome("review-home");
  fillStore(bench, cwd, Math.ceil(100_000 * scale));
  using store = new Store(bench.context(cwd));
  addHistory(bench, store, findCheckout(cwd) as Checkout, Math.max(20, 200 * scale));
  await using server = await startUi(bench, cwd);
  for (const [work, range] of Object.entries({ "one commit": "HEAD~1..HEAD", "12 commits": "HEAD~12..HEAD" })) {
    const command = [bench.binary, "report", range, "--json"];
    bench.exec(cwd, command);
    await bench.time({ work: `\`report\` of ${work}`, run: { command, cwd }, runs: 5 });

    const run = () => server.get(`api/review?range=${range}`);
    const afresh = () => {
      store.run("UPDATE writing SET revision = revision + 1");
      return run();
    };
    const input = bench.exec(cwd, ["git", "diff", "--name-only", range]);
    const less = { command: ["xargs", "-n1", "git", "blame", range, "--"], cwd, input };
    const first = `\`ui\`, the first review of ${work}, less \`git blame\` of each file`;
    await bench.time({ work: first, run: afresh, less, target: 5, runs: 11 });
    await bench.time({ work: `\`ui\`, the review of ${work} again`, run, target: 5, runs: 21 });
  }
};
