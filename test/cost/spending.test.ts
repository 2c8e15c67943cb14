/** The expected costs are worked out here from the vendors' published prices for a million tokens. */
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { appendFileSync, rmSync } from "node:fs";
import { MIGRATIONS } from "../../src/store/schema.ts";
import { DAY, HOUR } from "../../src/text/format.ts";
import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atTerminal } from "../support/terminal.ts";
import { gemini, jsonl, codex as x } from "../transcript/records.ts";

const M = 1e6;
const about = (dollars) => expect.closeTo(dollars, 8);

function start(at = MARCH) {
  const sandbox = new Sandbox();
  const shop = sandbox.repo("shop", null);
  return {
    sandbox,
    shop,
    home: sandbox.folder(sandbox.home),
    claude: new ClaudeTranscript(sandbox, shop.path, { at }),
  };
}

const spend = (transcript, model, usage, id = crypto.randomUUID()) =>
  transcript.record("assistant", { message: { id, model, content: [{ type: "text", text: "So" }], usage } });

/** Haiku 4.5 takes $5 for a million tokens of output. */
const costing = (transcript, dollars) => spend(transcript, "claude-haiku-4-5", { output_tokens: (dollars * M) / 5 });

function imported(shop, ...args) {
  shop.json("import");
  return shop.json("stats", ...args);
}

const costsIn = (rows, key) => rows.map((row) => [row[key], row.cost_usd]);

describe("list prices", () => {
  test("Anthropic: cache writes by duration, each request's own tier, the day's price, and fast mode", () => {
    const { shop, claude } = start();
    const cached = { cache_read_input_tokens: 90_000, cache_creation_input_tokens: 30_000, output_tokens: 2000 };
    const both = { ...cached, input_tokens: 1000, cache_creation: { ephemeral_1h_input_tokens: 10_000 } };
    const long = { ...cached, input_tokens: 80_001 };
    claude.prompt("Two short requests");
    for (const _ of [1, 2]) spend(claude, "claude-opus-4-6", both);
    spend(claude.prompt("A long one"), "claude-opus-4-6", long);
    claude.at += 4 * DAY;
    spend(claude.prompt("The same, once the surcharge had gone"), "claude-opus-4-6", long);
    spend(claude.prompt("Quickly"), "claude-opus-4-6", { ...both, speed: "fast" });

    const short = (1000 * 5 + 90_000 * 0.5 + 20_000 * 6.25 + 10_000 * 10 + 2000 * 25) / M;
    const turns = [
      2 * short,
      (80_001 * 10 + 90_000 * 1 + 30_000 * 12.5 + 2000 * 37.5) / M,
      (80_001 * 5 + 90_000 * 0.5 + 30_000 * 6.25 + 2000 * 25) / M,
      6 * short,
    ];
    const total = { cost_usd: about(turns.reduce((sum, each) => sum + each)), unpriced_tokens: 0 };
    expect(imported(shop).total).toMatchObject(total);
    expect(shop.json("show")).toMatchObject({ ...total, prompts: turns.map((each) => ({ cost_usd: about(each) })) });
    expect(shop.json("sessions").sessions).toMatchObject([total]);
  });

  test("OpenAI: input holds what was cached, output holds reasoning, and a tier lasts from one reading to the next", () => {
    const { shop, home } = start();
    const meta = x.meta({ cwd: shop.path });
    const used = {
      input_tokens: 50_000,
      cached_input_tokens: 40_000,
      output_tokens: 3000,
      reasoning_output_tokens: 2000,
    };
    const turn = (number) => [
      x.turn().map((record) => JSON.stringify(record).replace("gpt-6", "gpt-5.3-codex")),
      ...[x.prompt(`Turn ${number}`), x.reply("Done"), x.tokens(number * 53_000, used)],
    ];
    const tier = (service_tier) => x.event("thread_settings_applied", { thread_settings: { service_tier } });
    const path = `.codex/sessions/rollout-${meta.payload.id}.jsonl`;
    home.write({ [path]: jsonl([meta, turn(1), tier("priority"), turn(2), turn(3)]) });
    shop.json("import");
    appendFileSync(home.file(path), jsonl([turn(4), tier("default"), turn(5)]));
    shop.json("import");
    const usual = (10_000 * 1.75 + 40_000 * 0.175 + 3000 * 14) / M;
    const costs = shop.json("show").prompts.map(({ cost_usd }) => cost_usd);
    expect(costs).toEqual([1, 2, 2, 2, 1].map((times) => about(times * usual)));
  });

  test("Google: thoughts are output", () => {
    const { shop, home } = start();
    const tokens = { input: 30_000, cached: 20_000, output: 500, thoughts: 1500, tool: 0, total: 32_000 };
    const records = [
      gemini.header(),
      gemini.user("u", "Think"),
      gemini.model("m", "So", { model: "gemini-2.5-pro", tokens }),
    ];
    home.write({ ".gemini/tmp/shop/chats/session-1.jsonl": jsonl(records) });
    expect(imported(shop, "--all").total.cost_usd).toEqual(about((10_000 * 1.25 + 20_000 * 0.125 + 2000 * 10) / M));
  });

  test("a session's total is no long request, and belongs to no turn", () => {
    const { shop, home } = start();
    const event = (type, data) => ({ type, data, id: crypto.randomUUID(), timestamp: new Date(MARCH).toISOString() });
    const usage = { inputTokens: M, cacheReadTokens: 900_000, outputTokens: 0 };
    const events = [
      event("session.start", { sessionId: "one", producer: "copilot-agent", context: { cwd: shop.path } }),
      event("user.message", { content: "Go" }),
      event("session.shutdown", { modelMetrics: { "claude-sonnet-4.5": { requests: { count: 30 }, usage } } }),
    ];
    home.write({ ".copilot/session-state/one/events.jsonl": jsonl(events) });
    shop.json("import");
    expect(shop.json("show")).toMatchObject({ cost_usd: about(0.1 * 3 + 0.9 * 0.3), prompts: [{ cost_usd: null }] });
  });

  test("a response that grows between readings is paid for once, in the tier of its whole input", () => {
    const { shop, claude } = start();
    const input = { cache_creation_input_tokens: 250_000, cache_creation: { ephemeral_1h_input_tokens: 250_000 } };
    spend(claude.prompt("Go"), "claude-sonnet-4-5", { ...input, output_tokens: 1 }, "msg");
    imported(shop);
    spend(claude, "claude-sonnet-4-5", { ...input, output_tokens: 1000 }, "msg");
    expect(imported(shop).total.cost_usd).toEqual(about((250_000 * 12 + 1000 * 22.5) / M));
  });
});

describe("the prices setting", () => {
  function withUnknownModel() {
    const world = start();
    spend(world.claude.prompt("Go"), "house-model", {
      input_tokens: M,
      output_tokens: M,
      cache_read_input_tokens: 500,
    });
    world.shop.json("import");
    return world;
  }
  const prices = { "house-model": { input: 1, output: 2 } };

  test("prices history anew, and leaves unpriced what it gives no rate for", () => {
    const { shop } = withUnknownModel();
    const unpriced = { cost_usd: null, unpriced_tokens: 2_000_500 };
    expect(shop.json("stats").total).toMatchObject(unpriced);
    for (const command of ["stats", "sessions", "show"]) {
      expect(shop.convtrack(command).stdout).toContain("unpriced");
      expect(shop.convtrack(command).stdout).not.toContain("$0");
    }
    expect(shop.convtrack("config", "set", "prices", JSON.stringify(prices)).status).toBe(0);
    expect(shop.json("stats").total).toMatchObject({ cost_usd: 3, unpriced_tokens: 500 });
    expect(shop.convtrack("sessions").stdout).toContain("$3.00+");
    shop.convtrack("config", "unset", "prices");
    expect(shop.json("stats").total).toMatchObject(unpriced);
  });

  test("cannot come from a tracked file, even after init", () => {
    const { shop } = withUnknownModel();
    shop.write({ "conversation-tracker.config.json": JSON.stringify({ prices }) }).commit("Set prices");
    shop.convtrack("init", "--assistant", "claude");
    expect(shop.json("stats").total.cost_usd).toBeNull();
    expect(shop.convtrack("stats").stderr).toContain("prices is ignored");
  });

  test.each([{ input: 1 }, { input: 1, output: -2 }, { input: 1, output: 2, cached: 3 }, 5])("refuses %j", (rates) => {
    const { status, stderr } = new Sandbox()
      .folder()
      .convtrack("config", "set", "prices", JSON.stringify({ m: rates }));
    expect([status, stderr]).toEqual([2, expect.stringContaining("dollars for a million tokens")]);
  });
});

describe("turns", () => {
  test("have their subagents' cost and that after a correction, and a fork pays only for its own", () => {
    const { shop, claude } = start();
    costing(claude.prompt("Add tax"), 1);
    costing(claude.subagent().prompt("Look around"), 2);
    claude.at += HOUR;
    costing(claude.typedInMidTurn("Use cents"), 4);
    costing(claude.prompt("Explain"), 8);
    shop.json("import");
    const fork = costing(costing(claude.fork(), 16).prompt("Go on"), 32);
    expect(costsIn(imported(shop, "--by", "session").by_session, "session_id")).toEqual([
      [fork.id, 48],
      [claude.id, 15],
    ]);
    expect(costsIn(shop.json("show", claude.id, "--turn", "1-3").turns, "prompt")).toEqual([
      ["Add tax", 7],
      ["Explain", 8],
    ]);
    expect(shop.convtrack("show", claude.id).stdout).toMatch(/\$15\.00 · 3\.0M tokens\n\n1\. .* {2}\$7\.00\n/);
  });

  test("a forgotten one's cost stays its session's, and goes with that", () => {
    const { shop, claude } = start();
    costing(costing(claude.prompt("Secret"), 1).prompt("Open"), 2);
    imported(shop);
    shop.json("forget", claude.id, "--prompt", "1");
    expect(imported(shop).total).toMatchObject({ prompts: 1, cost_usd: 3 });
    expect(shop.json("show")).toMatchObject({ cost_usd: 3, prompts: [{ cost_usd: 2 }] });
    shop.json("forget", claude.id);
    expect(imported(shop).total).toMatchObject({ cost_usd: null, output_tokens: 0 });
  });
});

test("a released store's tokens count without their transcript", () => {
  const { sandbox, shop, claude } = start();
  rmSync(claude.path);
  {
    using database = new Database(sandbox.folder(sandbox.data).file("store.db"));
    database.run(`${MIGRATIONS[0]}\n${MIGRATIONS[1]}\nPRAGMA user_version = 2;
      INSERT INTO sessions (key, assistant, origin, cwd, started_at, active_at, ended_at) VALUES ('old', 'claude', 'import', '/gone', 1, 1, 1);
      INSERT INTO activity VALUES (1, '2026-03-10', 'claude-sonnet-4-5', 'claude', 0, ${M}, ${M}, ${M}, ${M})`);
  }
  const cost_usd = about(3 + 15 + 0.3 + 3.75);
  expect(imported(shop, "--all").by_month).toMatchObject([{ month: "2026-03", input_tokens: M, cost_usd }]);
  expect(shop.json("show", "old")).toMatchObject({ cost_usd });
});

describe("stats", () => {
  /** MARCH is a Tuesday. */
  function twoRepositories() {
    const { sandbox, shop, claude } = start();
    const blog = sandbox.repo("blog", null);
    costing(claude.prompt('=HYPERLINK("x"),a;@b'), 1).write("tax.ts", code("tax"));
    commitAt(shop.write({ "tax.ts": code("tax"), "mine.ts": code("mine") }), MARCH + HOUR);
    claude.at += 5 * DAY;
    costing(claude.prompt("On Sunday"), 2);
    const next = { at: MARCH + 6 * DAY, fields: { gitBranch: "-fix" } };
    costing(new ClaudeTranscript(sandbox, shop.path, next).prompt("On Monday"), 4);
    costing(new ClaudeTranscript(sandbox, blog.path, { at: MARCH + 30 * DAY }).prompt("Post"), 8);
    costing(new ClaudeTranscript(sandbox, sandbox.folder().path, { at: MARCH }).prompt("Chat"), 16);
    shop.json("import");
    return { shop, blog };
  }

  test("every grouping adds up to the total", () => {
    const { shop, blog } = twoRepositories();
    const rows = (by, key = by) =>
      shop
        .json("stats", "--all", "--by", by)
        [`by_${by}`].map((row) => `${row[key]} $${row.cost_usd} ${row.ai_lines}/${row.added_lines}`);
    expect(rows("day")).toEqual(["2026-03-10 $17 4/8", "2026-03-15 $2 0/0", "2026-03-16 $4 0/0", "2026-04-09 $8 0/0"]);
    expect(rows("week")).toEqual(["2026-03-09 $19 4/8", "2026-03-16 $4 0/0", "2026-04-06 $8 0/0"]);
    expect(rows("month")).toEqual(["2026-03 $23 4/8", "2026-04 $8 0/0"]);
    expect(rows("repo", "repo_path")).toEqual(["null $16 0/0", `${blog.path} $8 0/0`, `${shop.path} $7 4/8`]);
    expect(rows("branch")).toEqual(["null $16 0/8", "main $8 0/8", "-fix $4 0/8", "main $3 4/8"]);
    expect(rows("session", "prompts")).toEqual(["1 $16 0/8", "1 $8 0/8", "1 $4 0/8", "2 $3 4/8"]);
    const sunday = shop.json("stats", "--by", "session", "--since", "2026-03-15", "--until", "2026-03-15");
    expect(costsIn(sunday.by_session, "prompts")).toEqual([[1, 2]]);
  });

  test("--csv holds no formula", () => {
    const { shop } = twoRepositories();
    expect(shop.convtrack("stats", "--by", "session", "--csv").stdout).toContain(
      `,"'=HYPERLINK(""x""),a;'@b",1,2,3,1110,`,
    );
    expect(shop.convtrack("stats", "--by", "branch", "--csv").stdout).toContain(`\n'-fix,${shop.path},1,1,4,0,`);
    expect(shop.convtrack("stats", "--csv", "--since", "2026-05").stdout).toMatch(
      /^month,sessions,prompts,cost_usd,.*\n$/,
    );
  });

  test("draws the trend, and every view fits the terminal", async () => {
    const { shop } = twoRepositories();
    expect(shop.convtrack("stats").stdout).toContain(`
Cost by day, up to $4.00
                        ███
                    ▄▄▄ ███
▆▆▆                 ███ ███
2026-03-10       2026-03-16
`);
    for (const columns of [40, 80, 120]) {
      for (const by of [[], ["--by", "session"], ["--by", "repo"]]) {
        const { screen } = await atTerminal(shop, ["stats", "--all", ...by], { columns });
        expect(screen).toContain("$31.00+");
        expect(screen.split("\n").filter((line) => Bun.stringWidth(line) > columns)).toEqual([]);
      }
    }
  });
});
