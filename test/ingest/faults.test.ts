import { afterEach, describe, expect, test } from "bun:test";
import { deliver } from "../../src/ingest/deliver.ts";
import { Store } from "../../src/store/store.ts";
import { binary } from "../support/sandbox.ts";
import { Brain, Conversation, never, setUp, status, stopBrains, until } from "./brain.ts";

afterEach(stopBrains);

/** Ends a session of one turn, and waits for the first try to send it. */
async function afterFirstTry(settings, prepare) {
  const world = setUp({ minUserTurns: 1, ...settings });
  await prepare(world.brain);
  world.session.chat(1).end();
  await world.flush();
  return world;
}

const failWith =
  (...faults) =>
  (brain) =>
    brain.faults.push(...faults);

async function expectRetryToStoreOnce({ brain, run, unsent }) {
  expect((await run("ingest", "--retry")).status).toBe(0);
  expect(brain.stored).toEqual([expect.stringContaining("Answer to Question 1")]);
  expect(await unsent()).toEqual([]);
  expect((await run("flush")).status).toBe(0);
}

const workThenHang = (outcome) => (_, work) => work(outcome) && never();

describe.each(["open-brain-rest", "smart-ingest"])("%s stores a session once after", (endpoint) => {
  test.each([
    ["a 500", status(500), "waiting"],
    ["a 429", status(429), "waiting"],
    ["a 403", status(403), "refused"],
    ["a failed extraction", (_, work) => work("failed") && Response.json({ job_id: 1 }, { status: 500 }), "waiting"],
    ["a time-out on work that was done", workThenHang("complete"), "waiting"],
    ["a time-out on work that failed", workThenHang("failed"), "waiting"],
  ])("%s", async (_, fault, state) => {
    const world = await afterFirstTry({ endpoint, fetchTimeoutMs: 400 }, failWith(fault));
    expect(await world.unsent()).toMatchObject([{ session_id: world.session.id, state, attempts: 1 }]);
    await expectRetryToStoreOnce(world);
  });
});

test("a dropped connection uses an attempt", async () => {
  const world = await afterFirstTry({ endpoint: "smart-ingest" }, (brain) =>
    brain.faults.push((_, work) => work() && brain.stop() && never()),
  );
  expect(await world.unsent()).toMatchObject([{ state: "waiting", attempts: 1 }]);
  world.brain.start();
  await expectRetryToStoreOnce(world);
});

test("a job that never finishes is waited for, then run again", async () => {
  const world = await afterFirstTry(
    { endpoint: "smart-ingest", fetchTimeoutMs: 400 },
    failWith(workThenHang("running")),
  );
  for (const _ of [1, 2]) expect((await world.run("ingest", "--retry")).stderr).toContain("has not finished");
  expect(world.brain.jobs).toHaveLength(1);
  await expectRetryToStoreOnce(world);
});

test("being offline uses no attempts, and flush sends as soon as it is over", async () => {
  const { brain, flush, unsent } = await afterFirstTry({ retryMaxAttempts: 1 }, (brain) => brain.stop());
  expect((await flush()).status).toBe(1);
  expect(await unsent()).toMatchObject([{ state: "waiting", attempts: 0 }]);
  brain.start();
  expect((await flush()).status).toBe(0);
  expect(brain.stored).toHaveLength(1);
});

test("a time-out counts as being offline if the host then takes no connection", async () => {
  const { unsent } = await afterFirstTry({ fetchTimeoutMs: 400 }, (brain) =>
    brain.faults.push(() => brain.server.stop() && never()),
  );
  expect(await unsent()).toMatchObject([{ attempts: 0, error: expect.stringContaining("cannot be reached") }]);
});

test("what a rotated key refused is shown by status, and goes with the new key", async () => {
  const world = await afterFirstTry({}, (brain) => Object.assign(brain, { key: "the-new-key" }));
  expect((await world.run("ingest", "--status")).stdout).toMatch(/refused +1 +HTTP 401: Unauthorized/);
  expect((await world.run("status")).stdout).toContain("1 part not sent (HTTP 401");
  expect((await world.flush()).status).toBe(1);
  expect(world.brain.requests).toHaveLength(1);
  world.configure({ accessKey: "the-new-key" });
  await expectRetryToStoreOnce(world);
});

test("Retry-After holds every session back, and then they go by themselves", async () => {
  const { brain, repo } = await afterFirstTry({}, failWith(status(429, { "retry-after": "2" })));
  new Conversation(repo).chat(1).end();
  await until(() => brain.stored.length === 2);
  const [first, second] = brain.requests;
  expect(second.at).toBeGreaterThanOrEqual(first.at + 2000);
});

test("a part that runs out of attempts is kept until it is discarded", async () => {
  const { run, unsent, flush } = await afterFirstTry({ retryMaxAttempts: 1 }, failWith(status(503)));
  expect(await unsent()).toMatchObject([{ state: "exhausted", attempts: 1 }]);
  expect((await run("ingest", "--discard")).stderr).toBe("Discarded 1 part.\n");
  expect(await unsent()).toEqual([]);
  expect((await flush()).status).toBe(0);
});

test("a queued part does not follow the settings to another URL, nor a redirect", async () => {
  const other = new Brain();
  const { configure, run, unsent } = await afterFirstTry({}, failWith(status(307, { location: other.url })));
  expect(await unsent()).toMatchObject([{ state: "refused", error: expect.stringContaining("redirect") }]);
  configure({ supabaseUrl: other.url });
  expect((await run("ingest", "--retry")).stderr).toContain("points elsewhere");
  expect(other.requests).toEqual([]);
});

test("a pattern that is added while a part waits keeps it back", async () => {
  const { brain, repo, run } = await afterFirstTry({}, failWith(status(500)));
  repo.write({ ".talk/sensitivity-patterns.json": '{"restricted": [{"pattern": "Answer", "label": "advice"}]}' });
  expect((await run("ingest", "--retry")).stderr).toContain("restricted content (advice)");
  expect(brain.requests).toHaveLength(1);
});

test("a key that an endpoint echoes is neither shown nor logged", async () => {
  const { brain, unsent, log } = await afterFirstTry({}, (brain) =>
    brain.faults.push(() => new Response(`bad ${brain.key}\x1b[2J`, { status: 400 })),
  );
  expect((await unsent())[0].error).toBe("HTTP 400: bad [REDACTED]");
  expect(log()).not.toContain(brain.key);
});

test("the key for a loopback endpoint does not pass through a proxy", async () => {
  const { brain, repo, run } = setUp({ minUserTurns: 1 });
  const proxy = new Brain();
  const env = { HTTP_PROXY: proxy.url, http_proxy: proxy.url };
  new Conversation(repo, { env }).chat(1).end();
  await run("flush", { env });
  expect([brain.stored.length, proxy.requests.length]).toEqual([1, 0]);
});

describe("a long session", () => {
  const words = (turn) => Array.from({ length: 1500 }, (_, index) => `w${turn}x${index}`);
  const talkAtLength = (session) => [1, 2, 3].map((turn) => session.turn(`Question ${turn}`, words(turn).join(" ")));
  const expectWhole = (brain) => expect(brain.text.match(/w\dx\d+/g)).toEqual([1, 2, 3].flatMap(words));

  test("is split further when the endpoint answers 413", async () => {
    const { brain, session, flush } = setUp({ endpoint: "smart-ingest" });
    brain.maxCharacters = 3000;
    talkAtLength(session);
    session.end();
    expect((await flush()).status).toBe(0);
    expectWhole(brain);
  });

  test("survives kill -9 in the middle of a send", async () => {
    const { brain, repo, session, configure, flush } = setUp(null);
    talkAtLength(session);
    await flush();
    configure({ endpoint: "smart-ingest" });
    brain.faults.push((_, work) => work(), workThenHang("complete"));
    const sender = repo.spawn([binary, "ingest", session.id]);
    await until(() => brain.requests.length === 2);
    sender.kill("SIGKILL");
    await sender.exited;
    expect((await flush()).status).toBe(0);
    expectWhole(brain);
  });

  test("stops at the hard time limit and keeps the rest", async () => {
    const { brain, session, flush, unsent } = setUp({ hardTimeoutMs: 600 });
    brain.faults.push(never);
    talkAtLength(session);
    session.end();
    await flush();
    expect((await unsent()).map(({ attempts }) => attempts)).toEqual([1, 0, 0]);
  });
});

test("a run makes no more retries than its batch size", async () => {
  const { brain, repo, flush, unsent } = setUp({ minUserTurns: 1, retryBatchSize: 2 });
  brain.faults.push(status(500), status(500), status(500));
  for (const _ of [1, 2, 3]) new Conversation(repo).chat(1).end();
  await flush();
  const context = { ...repo.context(), now: () => Date.now() + 60_000 };
  const store = new Store(context);
  expect((await deliver({ context, store })).sent).toBe(2);
  store.close();
  expect(await unsent()).toHaveLength(1);
});
