import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { pluginPreamble } from "../../src/assistants/plugin.ts";
import { rows } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary, Sandbox } from "../support/sandbox.ts";
import { snapshot, succeed } from "./support.ts";

const PLUGIN = ".cline/plugins/convtrack.js";
const HOOK = ".cline/hooks/PostToolUse.bash";
const OWN = "#!/bin/sh\necho mine\n";

function host(repo, self, script) {
  const folder = repo.sandbox.folder("host").write({ "host.mjs": pluginPreamble("pi", { self }) + script });
  return repo.exec([process.execPath, folder.file("host.mjs")], { env: { TMPDIR: folder.path } });
}

test("events keep their order and outlive a host that is killed at once", async () => {
  const repo = new Sandbox().repo();
  host(
    repo,
    [binary],
    `
    const session = { session_id: "s", cwd: process.cwd() };
    for (const n of [1, 2, 3]) {
      send("UserPromptSubmit", { ...session, content: "Write " + n, prompt_id: "t" + n });
      const tool_input = { path: n + ".txt", content: "line\\n".repeat(30000) };
      send("PostToolUse", { ...session, tool_name: "write", tool_use_id: "c" + n, tool_input });
    }
    process.kill(process.pid, "SIGKILL");`,
  );
  const recorded = () =>
    rows(repo.flush(), "SELECT text, path FROM edits JOIN prompts ON prompts.id = prompt_id ORDER BY path");
  for (let tries = 0; tries < 50 && recorded().length < 3; tries++) await Bun.sleep(100);
  expect(recorded()).toEqual([1, 2, 3].map((n) => [`Write ${n}`, `${n}.txt`]));
  expect(readdirSync(repo.sandbox.folder("host").path).filter((name) => name.startsWith("convtrack"))).toEqual([]);
});

test("neither a missing binary nor a payload that is no JSON troubles the host", () => {
  const script = 'send("Stop", {}); send("Stop", { n: 1n }); setTimeout(() => console.log("alive"), 20);';
  expect(host(new Sandbox().repo(), ["/no/such/convtrack"], script)).toMatchObject({
    status: 0,
    stdout: "alive\n",
    stderr: "",
  });
});

test.each([[[]], [["--global"]]])("init %p leaves git's status clean, and uninstall leaves nothing", (flags) => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  const plugins = () => Object.keys(snapshot(sandbox)).filter((path) => /\.(pi|cline)\b/.test(path));
  succeed(repo, "init", "--assistant", "pi,cline", ...flags);
  expect(plugins().length).toBeGreaterThan(3);
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(succeed(repo, "doctor")).toContain("Found no problems");
  succeed(repo, "uninstall", ...flags);
  expect(plugins()).toEqual([]);
});

test("a person's own file of the same name is neither replaced nor removed", () => {
  const repo = new Sandbox().repo().write({ [HOOK]: OWN });
  expect(repo.convtrack("init", "--assistant", "cline")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(HOOK),
  });
  repo.convtrack("uninstall");
  expect(repo.read(HOOK)).toBe(OWN);

  rmSync(repo.file(HOOK));
  succeed(repo, "init", "--assistant", "cline");
  succeed(repo.write({ [HOOK]: OWN }), "uninstall");
  expect([repo.read(HOOK), repo.has(PLUGIN)]).toEqual([OWN, false]);
});

test("where git tracks the file, the plugin goes among the user's, for this folder alone", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", { [PLUGIN]: OWN });
  succeed(repo, "init", "--assistant", "cline");
  const folder = sandbox.folder(`${sandbox.home}/.cline/plugins`);
  expect(folder.read(readdirSync(folder.path)[0])).toContain(`WITHIN = ${JSON.stringify(repo.path)}`);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("doctor misses a plugin that is gone, and a session brings an older one up to date", () => {
  const sandbox = new Sandbox();
  const repo = sandbox.repo();
  succeed(repo, "init", "--assistant", "claude,cline");
  const present = repo.read(PLUGIN);
  const receipts = readdirSync(`${sandbox.data}/setup`).map((name) => `${sandbox.data}/setup/${name}`);
  for (const path of [...receipts, PLUGIN]) repo.write({ [path]: repo.read(path).replaceAll("lastAt", "older") });
  new ClaudeSession(repo).prompt("Hello").stop();
  expect(repo.flush().read(PLUGIN)).toBe(present);

  rmSync(repo.file(PLUGIN));
  expect(repo.convtrack("doctor")).toMatchObject({ status: 1, stdout: expect.stringContaining(PLUGIN) });
});
