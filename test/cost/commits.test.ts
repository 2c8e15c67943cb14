import { expect, test } from "bun:test";
import { stats } from "../../src/usage/stats.ts";
import { ClaudeTranscript } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { shop as liveShop } from "../support/shop.ts";
import { body, PricedShop, USD } from "./priced-shop.ts";

test.each(["hook", "import"])("a turn is split by lines, and discussion follows its change (%s)", async (origin) => {
  const shop = new PricedShop({ origin });
  shop.ask("Which river is the longest in Portugal?", 100);
  shop.ask("Is tax.js the place for rates?", 10);
  shop.ask("Write the tax and shipping rates", 8).write("tax.js", body("tax", 3)).write("ship.js", body("ship", 9));
  shop.git("add", "tax.js");
  shop.git("commit", "-qm", "Tax");
  shop.commitUnseen("Shipping");
  await shop.import();
  expect(await shop.costs()).toEqual({ Tax: 12, Shipping: 6 });
  const { total, other_commits, no_commit } = await shop.range("HEAD~1..");
  expect([total, other_commits, no_commit].map(({ cost_usd }) => cost_usd)).toEqual([18, 36, 300]);
});

test("the imported request that a go-ahead answers is part of the cost", async () => {
  const shop = new PricedShop({ origin: "import" });
  shop.ask("Totals sometimes have three decimals, why?", 5);
  shop.runtime.store.run("UPDATE prompts SET reply = 'Nothing rounds them. Shall I round the totals to whole cents?'");
  shop.ask("yes", 2).write("round.js", body("round")).commitUnseen("Round");
  await shop.import();
  expect(await shop.costs()).toEqual({ Round: 7 });
});

test("an imported deletion has a cost, and a formatter's commit has none", async () => {
  const shop = new PricedShop({ origin: "import", files: { "old.js": body("old") } });
  shop.ask("Write the tax rates", 6).write("tax.js", body("tax")).commitUnseen("Tax");
  shop.ask("Drop what is unused", 2).record({ type: "delete", path: "old.js" }, "indirect");
  shop.repo.write({ "old.js": null });
  shop.commitUnseen("Drop");
  shop.type("tax.js", '"', "'").type("tax.js", "lookUp('tax', 0)", "lookUp(\n  'tax',\n  0\n)").commitUnseen("Format");
  await shop.import();
  const [format, , tax] = await shop.log();
  expect(format.ai_lines).toBeGreaterThan(0);
  expect(format.cost_counted_in).toEqual([tax.commit]);
  shop.ask("The last rate is not used, is it?", 3).replace("tax.js", "export const taxRate3 = lookUp('tax', 3);\n", "");
  shop.ran("git commit -am Trim").runtime.store.run("UPDATE calls SET commits = 1");
  shop.commitUnseen("Trim");
  expect(await shop.costs()).toEqual({ Tax: 6, Drop: 2, Trim: 3 });
});

test("what is unknown is never $0", () => {
  const shop = new PricedShop();
  shop.ask("Write the tax rates", 2, { model: "house-model" }).write("tax.js", body("tax")).commitUnseen("Unpriced");
  shop.ask("Write the shipping rates", 0).write("ship.js", body("ship")).commitUnseen("Uncounted");
  shop.ask("Write the fees", 0).write("fee.js", body("fee"));
  shop.ask("Write the duties", 1).write("duty.js", body("duty")).commitUnseen("Partly");
  const { commits } = shop.repo.json("log");
  expect(commits.map((each) => [each.cost_usd, each.unpriced_tokens, each.uncosted_ai_lines])).toEqual([
    [3, 0, 4],
    [null, 0, 4],
    [null, 2e6, 0],
    [null, 0, 0],
  ]);
  const { stdout } = shop.repo.convtrack("log");
  expect(stdout.match(/by AI.*/g)).toEqual(["by AI · $3.00+", "by AI", "by AI · unpriced"]);
  shop.repo.sandbox.configure({ prices: { "house-model": { input: 5, output: 5 } } });
  expect(shop.repo.json("log").commits[2].cost_usd).toBe(10);
});

test("a picked commit's cost counts once, and its range still says what the work cost", async () => {
  const shop = new PricedShop();
  shop.git("switch", "-qc", "tax");
  shop.ask("Write the tax rates", 4).write("tax.js", body("tax")).commitUnseen("Tax");
  shop.git("switch", "-q", "main");
  shop.git("cherry-pick", "tax");
  expect(await shop.costs()).toEqual({ Tax: 4 });
  expect((await shop.log({ range: "tax" }))[0]).toMatchObject({ cost_usd: null, cost_counted_in: [shop.head()] });
  expect(await shop.range("main..tax")).toMatchObject({
    total: { cost_usd: null },
    with_copies: { cost_usd: 4 * USD },
  });
});

test("a conversation branch's commit is in no total, but has a cost of its own", async () => {
  const shop = new PricedShop();
  shop.git("switch", "-qc", "claude-conv-tax");
  shop.ask("Write the tax rates", 4).write("tax.js", body("tax")).commitUnseen("Tax");
  shop.git("switch", "-q", "main");
  expect(await shop.range("main..claude-conv-tax")).toMatchObject({
    no_commit: { cost_usd: 12 },
    with_copies: { cost_usd: 12 },
  });
});

test("authors' rows add up, even with a turn that reached two repositories", async () => {
  const shop = new PricedShop();
  const other = new PricedShop({ repo: shop.repo.sandbox.repo("other", null) });
  shop.ask("Which river is the longest in Portugal?", 1);
  shop.ask("Write the tax rates", 4).write("tax.js", body("tax")).commitUnseen("Tax", "--author=Other <o@example.com>");
  Object.assign(other, { turn: shop.turn, now: shop.now });
  other.runtime.store.run("INSERT INTO visits VALUES (?, ?, NULL, ?)", shop.turn.sessionId, other.checkoutId, shop.now);
  other.write("duty.js", body("duty")).commitUnseen("Duty");
  const rows = async (filter) =>
    (await stats(shop.runtime, { ...filter, by: "author" })).by_author.map((row) => [
      row.author,
      row.cost_usd,
      row.ai_lines,
    ]);
  expect(await rows({ checkout: shop.checkout })).toEqual([
    ["Other", 12, 4],
    [null, 3, 0],
  ]);
  expect((await rows({})).sort()).toEqual([
    [null, 3, 0],
    ["Dev", 6, 4],
    ["Other", 6, 4],
  ]);
  expect(await rows({ assistant: "codex", checkout: shop.checkout })).toEqual([["Other", null, 0]]);
});

test("a live turn's cost reaches log and stats, grows with the turn, and leaves when it is forgotten", () => {
  const { repo, sandbox } = liveShop({
    settings: { prices: { "claude-opus-5-6": { input: 1e4, output: 0, cacheRead: 0 } } },
  });
  const transcript = new ClaudeTranscript(sandbox, repo.path);
  const session = new ClaudeSession(repo, { id: transcript.id }).prompt("Write the tax rates");
  transcript.prompt("Write the tax rates", session.promptId).reply("Writing them.");
  session.write("tax.js", body("tax"));
  repo.commit("=Tax");
  repo.flush().json("stats", "HEAD");
  transcript.reply("Done.");
  session.stop();
  expect(repo.flush().json("log").commits[0].cost_usd).toBe(2);
  const { stdout } = repo.convtrack("stats", "HEAD~1..");
  expect(stdout).toStartWith("$2.00 · 1 commit · 100.0% of 4 lines by AI\n");
  expect(stdout).toMatch(/^Reached no commit +- /m);
  expect(repo.convtrack("stats", "HEAD~1..", "--csv").stdout).toContain("'=Tax");
  expect(repo.convtrack("stats", "--by", "author").stdout).toMatch(/^Dev +\$2\.00 /m);
  expect(repo.convtrack("stats", "HEAD", "--since", "7d").status).toBe(2);
  expect(repo.convtrack("stats", "nowhere").stderr).toContain("names no commits");

  repo.json("forget", session.id, "--prompt", "1");
  expect(repo.json("stats", "HEAD")).toMatchObject({ total: { cost_usd: null }, no_commit: { cost_usd: 2 } });
});

function team() {
  const sandbox = new Sandbox();
  const remote = sandbox.folder("remote.git");
  remote.git("clone", "-q", "--bare", sandbox.repo().path, ".");
  const clone = () => {
    const repo = new Sandbox().folder("shop");
    repo.git("clone", "-q", `file://${remote.path}`, ".");
    return repo;
  };
  const shop = new PricedShop({ repo: clone(), files: undefined });
  shop.git("switch", "-qc", "tax");
  shop.ask("Is tax.js the place for rates?", 1);
  shop.ask("Write the tax rates", 4).write("tax.js", body("tax")).commitUnseen("Tax");
  shop.git("push", "-q", "origin", "tax");
  return { shop, remote, clone, files: () => remote.git("ls-tree", "-r", "--name-only", "refs/notes/convtrack") };
}

test("a pull request has the cost only while the user's own setting says so", () => {
  const { repo } = team().shop;
  const body = () => repo.json("pr", "--dry-run").body;
  repo.write({ ".talk/config.json": '{"costInPullRequests": true}' }).commit("Settings");
  expect(body()).not.toContain("Cost");
  repo.sandbox.configure({ costInPullRequests: true });
  expect(body()).toMatch(/^Cost: \$15\.00 at list prices of [\d-]+\.$/m);
  repo.sandbox.configure({});
  expect(body()).not.toContain("Cost");
});

test("costs are shared only when asked, follow a squash, and are taken back", () => {
  const { shop, clone, files } = team();
  const { repo } = shop;
  repo.write({ ".talk/config.json": '{"syncCosts": true}' });
  shop.ask("Write the fees", 50).write("fee.js", body("fee")).commitUnseen("Not pushed");
  repo.convtrack("sync");
  expect(files()).not.toContain("costs/");

  repo.sandbox.configure({ syncCosts: true });
  expect(repo.convtrack("sync", "--dry-run").stdout).toMatch(/cost and tokens of 1 commit:\n {2}\w{8} \$15\.00\n/);
  expect(files()).not.toContain("costs/");
  expect(repo.convtrack("sync").stdout).toContain("Shared the costs of 1 session.");
  expect(repo.convtrack("sync").stdout).toContain("nothing new to share");
  expect(repo.json("stats", "HEAD").total.cost_usd).toBe(165);

  const mate = clone();
  expect(mate.convtrack("sync").stdout).toContain("nothing new to share");
  expect(mate.json("log", "origin/tax").commits[0].cost_usd).toBe(15);
  mate.git("merge", "-q", "--squash", "origin/tax");
  mate.commit("Squashed");
  mate.git("push", "-q", "origin", "main", ":tax");
  expect(mate.json("log").commits[0].cost_usd).toBe(15);
  expect(mate.json("stats", "--by", "author")).toMatchObject({
    total: { cost_usd: 15 },
    by_author: [{ author: "Dev", cost_usd: 15 }],
  });

  repo.sandbox.configure({});
  expect(repo.convtrack("sync").stdout).toContain("Took back the costs of 1 session.");
  expect(files()).not.toContain("costs/");
  mate.convtrack("sync");
  expect(mate.json("log").commits[0]).toMatchObject({ cost_usd: null, uncosted_ai_lines: 4 });
});

test("a shared file that makes no sense gives no cost", () => {
  const { shop, remote, clone, files } = team();
  shop.repo.sandbox.configure({ syncCosts: true });
  shop.repo.convtrack("sync");
  const [path] = files().match(/^costs.*/m);
  const good = remote.git("show", `refs/notes/convtrack:${path}`);
  const mate = clone();
  for (const bad of ["{", ...["-1", '"15"', "1e999"].map((value) => good.replace(":15,", `:${value},`))]) {
    const input = `commit refs/notes/convtrack\ncommitter Dev <d@example.com> 1 +0000\ndata 0\nfrom refs/notes/convtrack^0\nM 644 inline ${path}\ndata <<E\n${bad}\nE\n`;
    remote.git("fast-import", "--quiet", { input });
    mate.convtrack("sync", "--fetch");
    expect(mate.json("log", "origin/tax").commits[0]).toMatchObject({ cost_usd: null, ai_lines: 4 });
  }
});
