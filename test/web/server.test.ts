import { afterAll, expect, test } from "bun:test";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { openBrowser } from "../../src/web/open-browser.ts";
import { ownersOf } from "../../src/web/peer.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { shop } from "../support/shop.ts";
import { firstLine, startUi } from "../support/ui.ts";

const { sandbox, repo, session } = shop({ files: { "config.ts": "a\n", "src/a b#.ts": "one\ntwo\n" } });
session.prompt("Raise the timeout").edit("config.ts", "a", "b").stop();
repo.commit("Raise it");
const other = sandbox.repo("other");
const elsewhere = new ClaudeSession(other).prompt("Write the readme").stop();
repo.flush();

const ui = await startUi(repo, "--no-open");
afterAll(ui.stop);
const { origin, port } = new URL(ui.address);

const get = (path, options) => fetch(new URL(path, ui.address), { redirect: "manual", ...options });
const ask = async (path) => (await get(`api/${path}`)).json();
const statusOf = async (...args) => (await get(...args)).status;

async function until(check) {
  while (!(await check())) await Bun.sleep(25);
}

const isUp = (address) => fetch(address).then(Boolean, () => false);

test("the first line is the address, with a new key each time", async () => {
  expect(ui.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  await using second = await startUi(repo, "--no-open");
  expect(new URL(second.address).pathname).not.toBe(new URL(ui.address).pathname);
  expect(await statusOf(new URL(second.address).pathname)).toBe(403);
});

test.if(process.platform === "linux")("it listens on loopback alone", () => {
  const suffix = `:${Number(port).toString(16).toUpperCase().padStart(4, "0")}`;
  const rows = ["tcp", "tcp6"].flatMap((name) => readFileSync(`/proc/net/${name}`, "utf8").split("\n"));
  const listening = rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, local, , state]) => local?.endsWith(suffix) && state === "0A");
  expect(listening.map(([, local]) => local)).toEqual([`0100007F${suffix}`]);
});

test("nothing is given without the key, and no file with it", async () => {
  for (const path of [
    "/",
    "/api/sessions",
    "/favicon.ico",
    `${ui.address.slice(0, -2)}/`,
    `/${"0".repeat(32)}/api/sessions`,
  ])
    expect([path, await statusOf(path)]).toEqual([path, 403]);
  for (const path of ["config.ts", ".git/config", "index.html", "api/constructor", "api/sessions/more"])
    expect([path, await statusOf(path)]).toEqual([path, 404]);
  const bare = ui.address.slice(0, -1);
  expect(new URL((await get(bare)).headers.get("Location"), bare).href).toBe(ui.address);
});

test("a foreign Host or Origin is refused, even with the key", async () => {
  const withHeaders = (headers) => statusOf("api/sessions", { headers });
  for (const Host of ["example.test", `example.test:${port}`, `localhost.example.test:${port}`, "a b"])
    expect([Host, await withHeaders({ Host })]).toEqual([Host, 403]);
  for (const Origin of ["http://example.test", "null", "http://127.0.0.1:1"])
    expect([Origin, await withHeaders({ Origin })]).toEqual([Origin, 403]);
  expect(await withHeaders({ Origin: origin })).toBe(200);
  // As through a forwarded port.
  expect(await withHeaders({ Host: "localhost:9000", Origin: "http://localhost:9000" })).toBe(200);
  const socket = connect(port, "127.0.0.1");
  socket.write(`GET ${new URL(ui.address).pathname} HTTP/1.0\r\n\r\n`);
  expect(String(await new Promise((done) => socket.once("data", done)))).toMatch(/^HTTP\/1\.\d 40[03]/);
  socket.destroy();
});

test("it only reads", async () => {
  const state = () => [
    repo.git("status", "--porcelain", "--ignored"),
    repo.git("for-each-ref"),
    repo.json("sessions", "--all"),
  ];
  const before = state();
  for (const method of ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"]) {
    const response = await get("api/sessions", { method });
    expect([response.status, response.headers.get("Allow")]).toEqual([405, "GET, HEAD"]);
  }
  for (const path of ["repositories", "choices", "sessions", "search?query=timeout", "stats?survival=1"])
    expect(await statusOf(`api/${path}`)).toBe(200);
  expect(state()).toEqual(before);
});

test("no answer is kept, framed, sniffed or shared, and the page may load nothing", async () => {
  for (const path of ["", "api/sessions", "api/none", "/"]) {
    const headers = Object.fromEntries((await get(path)).headers);
    expect(headers).toMatchObject({
      "cache-control": "no-store",
      "content-type": `${path ? "application/json" : "text/html"}; charset=utf-8`,
      "cross-origin-resource-policy": "same-origin",
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    });
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none';.* frame-ancestors 'none'$/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|https?:|\*/);
    expect(headers).not.toHaveProperty("access-control-allow-origin");
  }
});

test("the page holds its whole script, and names nothing to load", async () => {
  const html = await (await get("")).text();
  const [, before, script] = html.match(/^(.*?)<script type="module">(.*)<\/script>/s);
  expect(before).not.toMatch(/<link|\b(?:src|href)=|url\(|@import/);
  expect(new Bun.Transpiler().scanImports(script)).toEqual([]);
  expect(script).toContain("Skip to content");
});

test("repo names only a recorded checkout, or the one that it was started in", async () => {
  const of = (path) => `sessions?${new URLSearchParams({ repo: path })}`;
  expect((await ask(of(other.path))).sessions.map(({ session_id }) => session_id)).toEqual([elsewhere.id]);
  const stranger = sandbox.repo("stranger");
  const inner = sandbox.repo("stranger/inner");
  new ClaudeSession(inner).prompt("Hello").stop();
  inner.flush();
  rmSync(inner.file(".git"), { recursive: true });
  for (const path of [stranger.path, inner.path, sandbox.home, "~", "../stranger", `${repo.path}/../stranger`]) {
    const response = await get(`api/${of(path)}`);
    expect([response.status, (await response.json()).error]).toEqual([403, `${path} is not a recorded repository`]);
  }
  expect(await ask("repositories")).toEqual({ repo_path: repo.path, roots: [other.path, repo.path] });
  await using there = await startUi(stranger, "--no-open");
  expect(await statusOf(`${there.address}api/${of(stranger.path)}`)).toBe(200);
});

test("answers are those of --json, with the same filters", async () => {
  expect(await ask("sessions")).toEqual(repo.json("sessions"));
  expect(await ask("stats?by=day")).toEqual(repo.json("stats", "--by", "day"));
  expect(await ask("search?query=timeouts")).toEqual({ ...repo.json("search", "timeouts"), marks: ["timeout"] });
  for (const [query, marks] of [
    ["raising", ["raise"]],
    ["timeo", ["timeo"]],
    ["raise+timey", ["raise"]],
  ])
    expect((await ask(`search?query=${query}`)).marks).toEqual(marks);
  const counts = {
    "assistant=claude": 1,
    "assistant=codex": 0,
    "branch=main": 1,
    "branch=x": 0,
    "since=1h": 1,
    "until=1h": 0,
  };
  for (const [filter, count] of Object.entries(counts)) {
    const { sessions } = await ask(`sessions?${filter}`);
    const { results } = await ask(`search?query=timeout&${filter}`);
    expect([filter, sessions.length, results.length]).toEqual([filter, count, count]);
    expect(repo.json("sessions", `--${filter}`).sessions).toEqual(sessions);
    expect(repo.json("search", "timeout", `--${filter}`).results).toEqual(results);
  }
});

test("bad parameters get a clear error", async () => {
  const errors = {
    "sessions?limit=0": /^limit: /,
    "sessions?assistant=hal": /^assistant: /,
    search: /^query: /,
    "stats?since=soon": /"soon" is not a date/,
  };
  for (const [path, error] of Object.entries(errors)) {
    expect(await statusOf(`api/${path}`)).toBe(400);
    expect((await ask(path)).error).toMatch(error);
  }
});

test("a busy or impossible port is an error", () => {
  const busy = repo.convtrack("ui", "--no-open", "--port", port);
  expect(busy).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(`error: Port ${port} is in use`),
  });
  for (const wrong of ["70000", "http"]) expect(repo.convtrack("ui", "--port", wrong).status).toBe(2);
});

test("a target opens its view", async () => {
  const views = [
    [repo, "src/a b#.ts:2", "code?line=2&path=src%2Fa+b%23.ts", repo],
    [sandbox.folder("shop/src"), "../config.ts", "code?path=config.ts", repo],
    [repo, "src", "code?folder=src", repo],
    [sandbox.folder(), `${other.file("README.md")}:1:5`, "code?line=1&path=README.md", other],
    [repo, elsewhere.id.slice(0, 8), `session?id=${elsewhere.id}`, other],
    [repo, "HEAD~1..HEAD", "review?range=HEAD%7E1..HEAD", repo],
    [repo, "main", "review?range=main", repo],
  ];
  for (const [folder, target, view, home] of views) {
    await using started = await startUi(folder, "--no-open", target);
    expect(new URL(started.address).hash).toBe(`#/${view}`);
    expect((await (await get(new URL("api/repositories", started.address))).json()).repo_path).toBe(home.path);
  }
  const errors = {
    "gone.ts:3": "is no file, session or commit",
    "main..gone": "names no commit",
    "config.ts:0": "no line 0",
  };
  for (const [target, error] of Object.entries(errors))
    expect(repo.convtrack("ui", "--no-open", target)).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining(error),
    });
});

/** Stands in for the system's opener, and writes down what it is given. */
function withOpener(status = 0) {
  const bin = new Sandbox().folder("bin");
  for (const name of ["xdg-open", "osascript"]) {
    bin.write({
      [name]: `#!/bin/sh\n{ echo "$@"; cat; } > "$0.part"; mv "$0.part" ${bin.file("opened")}; exit ${status}\n`,
    });
    chmodSync(bin.file(name), 0o755);
  }
  return { bin, env: { PATH: `${bin.path}:${sandbox.env.PATH}` } };
}

test("the browser is given a link that works once, and never the key", async () => {
  const { bin, env } = withOpener();
  await using silent = await startUi(repo, "--no-open", { env });
  await using opened = await startUi(repo, "config.ts", { env });
  await until(() => bin.has("opened"));
  const { pathname, hash, origin } = new URL(opened.address);
  const [link] = bin.read("opened").match(/http[^\s"]+/);
  expect(link).toStartWith(origin);
  expect(link).not.toStartWith(new URL(silent.address).origin);
  expect(link).not.toContain(pathname.slice(1, -1));
  expect((await get(link)).headers.get("Location")).toBe(pathname.slice(1) + hash);
  expect(await statusOf(link)).toBe(403);
  expect(await statusOf(`${link}/api/sessions`)).toBe(403);
});

test("on macOS the link is on no command line", async () => {
  const { bin, env } = withOpener();
  expect(await openBrowser({ ...repo.context(env), platform: "darwin" }, `${origin}/ticket`)).toBe(true);
  expect(bin.read("opened")).toBe(`\nopen location "${origin}/ticket"`);
});

test("a connection's owner is read from the client's end", () => {
  const row = (from, to, user) =>
    `   1: 0100007F:${from} 0100007F:${to} 01 00000000:00000000 00:00000000 00000000  ${user}        0 1 1`;
  const table = [
    "  sl  local_address rem_address   st",
    row("1F90", "C350", 1000),
    row("C350", "1F90", 1001),
    row("C351", "1F90", 1002),
  ];
  expect(ownersOf(table.join("\n"), 50_000, 8080)).toEqual([1001]);
});

test("with no browser it says so, and goes on serving", async () => {
  for (const env of [withOpener(3).env, { BROWSER: sandbox.folder().file("none") }]) {
    await using started = await startUi(repo, { env });
    expect(await firstLine(started.child.stderr)).toStartWith("No browser could be opened");
    expect(await statusOf(started.address)).toBe(200);
  }
});

test("it ends with its terminal, even if no signal tells it", async () => {
  let screen = "";
  const child = Bun.spawn(["sh", "-c", 'trap "" HUP; exec "$0" ui --no-open', sandbox.binary], {
    cwd: repo.path,
    env: sandbox.env,
    terminal: { data: (_, bytes) => (screen += Buffer.from(bytes)) },
  });
  afterAll(() => child.kill());
  await until(() => screen.includes("Ctrl-C"));
  child.terminal.close();
  await child.exited;
  expect(await isUp(screen.split("\r")[0])).toBe(false);
});

test("it ends with the program that reads its address", async () => {
  const editor = repo.spawn(["sh", "-c", '"$0" ui --no-open & wait', sandbox.binary]);
  const address = await firstLine(editor.stdout);
  expect(await isUp(address)).toBe(true);
  editor.kill("SIGKILL");
  await until(async () => !(await isUp(address)));
});

test("in an editor that serves ports through a proxy, the address is the proxy's, and only its host is added", async () => {
  const env = { VSCODE_PROXY_URI: "https://editor.example/code/proxy/{{port}}/" };
  await using proxied = await startUi(repo, "--no-open", { env });
  const [, port, key] = proxied.address.match(/^https:\/\/editor\.example\/code\/proxy\/(\d+)\/(\w{32})\/$/);
  const status = (path, headers) => statusOf(`http://127.0.0.1:${port}/${path}/`, { headers });
  expect(await status(key, { Host: "editor.example", Origin: "https://editor.example" })).toBe(200);
  expect(await status("wrong", { Host: "editor.example" })).toBe(403);
  expect(await status(key, { Host: "other.example" })).toBe(403);
  expect(await status(key, { Host: "editor.example", Origin: "https://other.example" })).toBe(403);
});
