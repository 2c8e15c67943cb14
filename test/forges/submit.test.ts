import { describe, expect, spyOn, test } from "bun:test";
import { RateLimited } from "../../src/forges/api.ts";
import { connect } from "../../src/forges/connect.ts";
import { characters } from "../../src/forges/forge.ts";
import { submit, withOurPart } from "../../src/forges/submit.ts";
import { Sandbox } from "../support/sandbox.ts";
import { KINDS, startForge, TOKEN } from "./servers.ts";

const folder = new Sandbox().folder();

/** From the last of the server's repositories that is `mine`, or else its first, into its first. */
async function send(server, changes = {}, settings = {}) {
  const all = { mergeRequestProvider: "auto", forgeUrl: server.url, forgeToken: TOKEN, ...settings };
  const { remote } = server.repositories.findLast(({ mine }) => mine) ?? server;
  const forge = (await connect(folder.context(), all, remote)).forge();
  const from = await forge.repository();
  const requests = forge.requests(from, from.parent ? await forge.repository(from.parent) : from);
  const request = {
    head: "feat/a&b",
    base: "main",
    title: "Add login",
    draft: false,
    describe: () => "first",
    ...changes,
  };
  return submit(requests, await requests.find(request.head), request);
}

describe.each(KINDS)("%s", (kind) => {
  test("a second run updates the request and keeps what people wrote", async () => {
    const server = startForge(kind);
    server.pulls.push({
      number: 1,
      head: "feat/a&b",
      base: "main",
      body: "A stranger's",
      from: server.add().id,
      into: 1,
    });
    const { created, number, url } = await send(server, { draft: true });
    expect({ created, number }).toEqual({ created: true, number: 2 });
    expect(url).toBe(kind === "azure" ? `${server.remote}/pullrequest/2` : `${server.url}/pull/2`);
    const [, pull] = server.pulls;
    expect(pull.draft).toBe(true);

    const [above, below] = [`${"Mine. ".repeat(100)}\r\n`, "\r\n\r\nAlso $& mine."];
    Object.assign(pull, { title: "Renamed", body: above + pull.body.replaceAll("\n", "\r\n") + below });
    expect((await send(server, { describe: () => "second" })).created).toBe(false);
    expect(pull.body).toBe(`${above}<!-- convtrack:begin -->\n\nsecond\n\n<!-- convtrack:end -->${below}`);
    expect(pull.title).toBe("Renamed");
    await send(server, { title: "Chosen", retitle: true });
    expect(server.pulls.map(({ title }) => title)).toEqual([undefined, "Chosen"]);
  });

  test("a fork's request is found again, past a page of others", async () => {
    const server = startForge(kind);
    const [fork, stranger] = [server.add({ mine: true }), server.add({ name: `${server.repositories[1].name}-2` })];
    const others = [
      [1, "feat/a&b"],
      [stranger.id, "feat/a&b"],
      [fork.id, "other"],
    ];
    for (let at = 0; at < 330; at++) {
      const [from, head] = others[at % 3];
      server.pulls.push({ number: at + 1, head, base: "main", body: "Not ours", from, into: 1 });
    }
    expect(await send(server)).toMatchObject({ number: 331, created: true });
    expect(await send(server, { describe: () => "second" })).toMatchObject({ number: 331, created: false });
    expect(server.pulls.filter(({ body }) => body !== "Not ours")).toMatchObject([
      { head: "feat/a&b", from: fork.id, into: 1, body: expect.stringContaining("second") },
    ]);
  });

  test("a fork with the same owner as its parent is told from it", async () => {
    const server = startForge(kind);
    server.add({ name: `${server.repositories[0].name}-2`, mine: true });
    await send(server);
    expect((await send(server)).created).toBe(false);
    expect(server.pulls).toMatchObject([{ from: 2, into: 1 }]);
  });

  test("a repository that has changed hands is still found under its old name", async () => {
    const server = startForge(kind);
    const [repository] = server.repositories;
    Object.assign(repository, { formerName: repository.name, name: repository.name.replace(/acme|Web Shop/, "new") });
    await send(server);
    expect((await send(server)).created).toBe(false);
  });

  test("a branch's requests into several bases are all found", async () => {
    const server = startForge(kind);
    for (const base of ["a", "b", "c"]) await send(server, { base });
    expect(await send(server, { base: "c" })).toMatchObject({ number: 3, created: false });
  });

  test("a description may fill all the room that it is given", async () => {
    const server = startForge(kind);
    const describe = ({ size, measure }) => "é".repeat(size / measure("é"));
    expect((await send(server, { describe })).created).toBe(true);
  });

  test("a request whose reply was lost is found, not opened again", async () => {
    const server = startForge(kind);
    server.intercept = async (request, answer) =>
      request.method === "POST" ? (await answer(request)) && new Response("", { status: 502 }) : undefined;
    expect((await send(server)).number).toBe(1);
    expect(server.pulls).toHaveLength(1);
  });

  test("a bad token is an error with a hint", async () => {
    const failure = { hint: expect.stringContaining("token is valid") };
    await expect(send(startForge(kind), {}, { forgeToken: "wrong" })).rejects.toMatchObject(failure);
  });
});

test("a short Retry-After is waited out, and a long one is handed back", async () => {
  const server = startForge("gitlab");
  const refusals = ["0", "0"];
  server.intercept = () =>
    refusals.length
      ? new Response("Slow down", { status: 429, headers: { "retry-after": refusals.pop() } })
      : undefined;
  const settings = { mergeRequestProvider: "gitlab" };
  expect((await send(server, {}, settings)).created).toBe(true);

  refusals.push("3600");
  server.seen.length = 0;
  const error = await send(server, {}, settings).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RateLimited);
  expect(error.until).toBeGreaterThan(Date.now() + 3_000_000);
  expect(server.seen).toHaveLength(1);
});

test("GitHub's spent quota says when it is renewed", async () => {
  const server = startForge("github");
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "4000000000" };
  server.intercept = () => Response.json({}, { status: 403, headers });
  await expect(send(server, {}, { mergeRequestProvider: "github" })).rejects.toMatchObject({ until: 4e12 });
});

test.each([
  ["gitlab", "Draft: Chosen"],
  ["gitea", "WIP: Chosen"],
])("on %s, a new title leaves a draft a draft", async (kind, title) => {
  const server = startForge(kind);
  await send(server, { draft: true });
  await send(server, { title: "Chosen", retitle: true });
  expect(server.pulls).toMatchObject([{ title }]);
});

test("GitHub's refusal to let maintainers edit does not stop a fork's request", async () => {
  const server = startForge("github");
  server.add({ mine: true });
  const errors = [{ field: "fork_collab", message: "fork_collab Fork collab can't be granted by someone" }];
  server.intercept = async (request) =>
    request.method === "POST" && (await request.clone().json()).maintainer_can_modify !== false
      ? Response.json({ message: "Validation Failed", errors }, { status: 422 })
      : undefined;
  expect((await send(server)).created).toBe(true);
});

test.each([
  ["GitLab's headers give the time", "gitlab", { "ratelimit-remaining": "0", "ratelimit-reset": "4000000000" }, 4e12],
  ["a time that has passed is not trusted", "github", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" }, 0],
])("when a quota is spent, %s", async (_, kind, headers, until) => {
  const server = startForge(kind);
  server.intercept = () => new Response("Retry later", { status: 429, headers });
  const soonest = Math.max(until, Date.now() + 59_000);
  const error = await send(server, {}, { mergeRequestProvider: kind }).catch((thrown) => thrown);
  expect(error.until).toBeGreaterThanOrEqual(soonest);
  expect(server.seen).toHaveLength(1);
});

test("Azure's Retry-After on an answer that succeeds delays the next request", async () => {
  const server = startForge("azure");
  server.intercept = async (request, answer) => {
    const response = await answer(request);
    if (server.seen.length === 1) response.headers.set("retry-after", "3");
    return response;
  };
  using sleep = spyOn(Bun, "sleep").mockResolvedValue(undefined);
  expect((await send(server)).created).toBe(true);
  expect(sleep.mock.calls).toEqual([[3000]]);
});

test("GitLab's account of what a token lacks is passed on", async () => {
  const server = startForge("gitlab");
  const refusal = { error: "insufficient_scope", error_description: "The request requires higher privileges" };
  server.intercept = () => Response.json(refusal, { status: 403 });
  await expect(send(server, {}, { mergeRequestProvider: "gitlab" })).rejects.toThrow("requires higher privileges");
});

test("a redirect to another origin is not followed, and an error does not repeat the token", async () => {
  const [server, other] = [startForge("github"), startForge("github")];
  server.intercept = () => Response.json({ message: `No ${TOKEN}` }, { status: 307, headers: { location: other.url } });
  await expect(send(server, {}, { mergeRequestProvider: "github" })).rejects.toThrow("answered 307: No [token]");
  expect(other.seen).toEqual([]);
});

test("with a marker deleted, nothing is taken for ours", () => {
  const body = "<!-- convtrack:begin -->\nold\nA person's words";
  const once = withOurPart(body, () => "new", characters(1000));
  expect(withOurPart(once, () => "newer", characters(1000))).toBe(once.replace("new", "newer"));
  expect(once).toStartWith(body);
});

test("people's text is never cut to make room", () => {
  expect(() => withOurPart("x".repeat(990), () => "ours", characters(1000))).toThrow("leaves no room");
});
