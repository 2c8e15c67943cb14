import { expect, test } from "bun:test";
import { generator } from "../../build/bench/data.ts";
import { stats } from "../../src/usage/stats.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { body, PricedShop, USD } from "./priced-shop.ts";

const [FIRST, LAST] = (process.env.CONVTRACK_HISTORIES ?? "1-2").split("-").map(Number);
const SEEDS = Array.from({ length: LAST - FIRST + 1 }, (_, index) => FIRST + index);
const STEPS = 12;

/** Plays a history, and returns the millions of tokens that must reach a commit. `look` is called between steps. */
async function play(shop, seed, look) {
  const { below } = generator(Math.imul(seed, 0x9e3779b1) >>> 0);
  let [serial, committed, own] = [0, 0, 0];
  const key = () => `session-${(serial >> 2) + below(2)}`;
  const commit = (...flags) => shop.commitUnseen(`Step ${++serial}`, ...flags);
  function work(files = 1) {
    const [name, session, millions] = [`part${++serial}x`, key(), 1 + below(50)];
    if (below(3) === 0) {
      shop.ask(`Would ${name}0.js be the place for it?`, 7, { key: session });
      committed += 7;
    }
    shop.ask(`Write the rates for ${name}`, millions, { key: session });
    committed += millions;
    const paths = Array.from({ length: files }, (_, index) => `${name}${index}.js`);
    for (const [index, path] of paths.entries()) shop.write(path, body(name + index, 3 + below(9)));
    return paths;
  }
  function onBranch(commits) {
    const name = `topic${++serial}`;
    shop.git("switch", "-qc", name);
    for (let count = 0; count < commits; count++) work() && commit();
    shop.git("switch", "-q", "main");
    shop.repo.write({ [`${name}.txt`]: `Typed by hand, ${name}\n` });
    commit();
    own = 0;
    return name;
  }
  const maybeDelete = (branch) => below(2) && shop.git("branch", "-qD", branch);
  const steps = [
    () => work() && commit() && own++,
    () => {
      shop.git("add", work(2)[0]);
      shop.git("commit", "-qm", `Step ${++serial}`);
      commit();
      own += 2;
    },
    () => shop.ask("Which river is the longest in Portugal?", 1 + below(9), { key: key() }),
    () => {
      const name = `dropped${++serial}`;
      shop.ask(`Sketch a ${name} widget`, 5, { key: key() }).write(`${name}.js`, body(name));
      shop.repo.write({ [`${name}.js`]: null });
    },
    () => own && work() && commit("--amend"),
    () => {
      if (own < 2) return;
      shop.git("reset", "-q", "--soft", "HEAD~2");
      commit();
      own--;
    },
    () => {
      const branch = onBranch(2);
      if (below(2)) shop.git("branch", `${branch}-old`, branch);
      shop.git("rebase", "-q", "main", branch);
      shop.git("switch", "-q", "main");
      shop.git("merge", "-q", branch);
    },
    () => {
      const branch = onBranch(2);
      shop.git("merge", "-q", "--squash", branch);
      shop.git("-c", "core.hooksPath=none", "commit", "-qm", `Squash ${branch}`);
      maybeDelete(branch);
    },
    () => {
      const branch = onBranch(1);
      shop.git("cherry-pick", branch);
      if (below(2)) shop.git("merge", "-q", "--no-edit", branch);
      maybeDelete(branch);
    },
  ];
  for (let step = 0; step < STEPS; step++) {
    steps[below(steps.length)]();
    await look(step);
  }
  return committed;
}

const costsOf = (commits) =>
  commits.map(({ subject, cost_usd, unpriced_tokens }) => [subject, cost_usd, unpriced_tokens]);
const sum = (parts) => parts.reduce((total, { cost_usd }) => total + (cost_usd ?? 0), 0);

test.each(SEEDS.flatMap((seed) => [[seed, seed % 2 ? "hook" : "import"]]))(
  "history %d (%s): the parts add up, whatever was asked before",
  async (seed, origin) => {
    async function history(isWatched) {
      const shop = new PricedShop({ origin });
      if (origin === "hook") installGitHooks(shop.repo);
      const committed = await play(shop, seed, async (step) => {
        if (origin === "hook") shop.repo.flush();
        if (isWatched) await (step % 3 ? shop.log({ limit: step % 3 }) : shop.range());
      });
      if (origin === "import") await shop.import();
      return { shop, committed };
    }
    const { shop, committed } = await history(false);
    const ids = shop.repo.git("rev-list", "--branches").split("\n");
    const alone = [];
    for (const id of ids) alone.push(...(await shop.log({ range: id, limit: 1 })));

    shop.dropKept();
    const whole = await shop.range();
    const { total, by_author } = await stats(shop.runtime, { checkout: shop.checkout, by: "author" });
    expect(sum(alone)).toBeCloseTo(committed * USD, 6);
    expect(sum([...alone, whole.no_commit])).toBeCloseTo(total.cost_usd, 6);
    expect(sum(by_author)).toBeCloseTo(total.cost_usd, 6);
    for (const range of ["HEAD", "HEAD~1..HEAD", ids[ids.length >> 1]]) {
      const { commits, total: own, other_commits, no_commit, repository } = await shop.range(range);
      expect(costsOf(commits)).toEqual(costsOf(commits.map(({ commit }) => alone[ids.indexOf(commit)])));
      expect(own.input_tokens + other_commits.input_tokens + no_commit.input_tokens).toBe(total.input_tokens);
      expect(sum([own, other_commits, no_commit])).toBeCloseTo(repository.cost_usd, 6);
      expect(no_commit).toEqual(whole.no_commit);
    }

    const watched = await (await history(true)).shop.range();
    expect(costsOf(watched.commits)).toEqual(costsOf(whole.commits));
    expect(watched.no_commit).toEqual(whole.no_commit);
  },
);
