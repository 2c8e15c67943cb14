import { describe, expect, test } from "bun:test";
import { RateLimited } from "../../src/forges/api.ts";
import { connect } from "../../src/forges/connect.ts";
import { characters } from "../../src/forges/forge.ts";
import { submit, withOurPart } from "../../src/forges/submit.ts";
import { Sandbox } from "../support/sandbox.ts";
import { KINDS, startForge, TOKEN } from "./servers.ts";

const folder = new Sandbox().folder();

async function send(server, changes = {}, settings = {}) {
  const all = { mergeRequestProvider: "auto", forgeUrl: server.url, forgeToken: TOKEN, ...settings };
  const forge = (await connect(folder.context(), all, server.remote)).forge();
  const request = {
    head: "feat/a&b",
    base: "main",
    title: "Add login",
    draft: false,
    describe: () => "first",
    ...changes,
  };
  return submit(forge, await forge.find(request.head), request);
}

describe.each(KINDS)("%s", (kind) => {
  test("a second run updates the request and keeps what people wrote", async () => {
    const server = startForge(kind);
    server.pulls.push({ number: 1, head: "feat/a&b", base: "main", body: "A stranger's", fork: true });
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
