/** Each way of getting convtrack, from a copy of this checkout. These reach the package registry. */
import { beforeAll, expect, test } from "bun:test";
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { projectRoot } from "../../build/compile.ts";
import { version } from "../../package.json";
import { serveFolder } from "../install/release-server.ts";
import { findTool, Sandbox } from "../support/sandbox.ts";
import { firstLine } from "../support/ui.ts";

const SLOW = 600_000;

/** What a package manager needs to reach the registry from here, and a cache that the tests share. */
const network = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /_proxy$|_registry$|_CERTS?(_|$)/i.test(name))),
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
  npm_config_cache: join(projectRoot, ".cache/npm"),
  BUN_INSTALL_CACHE_DIR: join(projectRoot, ".cache/bun-packages"),
};

/** A sandbox whose PATH has the system's basic programs and `tools`, but no other Bun, Node or npm. */
function machine(...tools) {
  const sandbox = new Sandbox({ env: network });
  const bin = sandbox.folder("path");
  const basics =
    "sh env git sed dirname mkdir mktemp rm cp mv chmod uname ldd tar gzip curl sha256sum cat grep basename tr";
  for (const name of [...basics.split(" "), ...tools]) symlinkSync(findTool(name), bin.file(name));
  sandbox.env.PATH = bin.path;
  return sandbox;
}

async function succeed(folder, command, options) {
  const result = await folder.execAsync(command, options);
  expect(result).toMatchObject({ status: 0 });
  return result.stdout;
}

let [source] = [];

beforeAll(() => {
  source = new Sandbox().repo("convtrack", null);
  const listed = Bun.spawnSync(["git", "ls-files", "-zco", "--exclude-standard"], { cwd: projectRoot }).stdout;
  for (const file of listed.toString().split("\0").slice(0, -1))
    if (existsSync(join(projectRoot, file))) cpSync(join(projectRoot, file), source.file(file));
  source.commit("Copy");
});

function clone(sandbox) {
  sandbox.folder(".").git("clone", "-q", source.path, "a checkout");
  return sandbox.folder("a checkout");
}

/** The program that `init` wrote into Claude Code's hooks, which must be a native binary that records. */
function expectRecording(repo) {
  const line = JSON.parse(repo.read(".claude/settings.local.json")).hooks.UserPromptSubmit[0].hooks[0].command;
  const program = line.match(/'([^']+)' hook /)[1];
  expect(readFileSync(program).toString("hex", 0, 4)).toMatch(/^(7f454c46|cffaedfe)$/);
  const input = JSON.stringify({ session_id: "one", cwd: repo.path, prompt: "Add a cart" });
  repo.exec(["sh", "-c", line], { input, env: { CLAUDE_PROJECT_DIR: repo.path } });
  expect(JSON.parse(repo.exec([program, "sessions", "--json"]).stdout).sessions).toHaveLength(1);
  expect(repo.exec([program, "flush"]).status).toBe(0);
}

test("the shell scripts pass shellcheck", async () => {
  const scripts = source.git("ls-files", "*.sh").split("\n");
  expect(scripts).toContain("install.sh");
  await succeed(source, [findTool("shellcheck"), ...scripts]);
});

test(
  "with only git and npm: the demo, the tests and the installer",
  async () => {
    const sandbox = machine("node", "npm");
    const checkout = clone(sandbox);
    const demo = await succeed(sandbox.folder(), [checkout.file("build/demo.sh")]);
    expect(demo).toMatch(/AI Provenance[\s\S]+• yes → assistant[\s\S]+convtrack why[\s\S]+Asked +A customer/);
    await succeed(checkout, ["npm", "test", "--", "test/git/file-diffs"]);
    const repo = sandbox.repo();
    await succeed(repo, [checkout.file("install.sh"), "init", "--assistant", "claude"]);
    expectRecording(repo);
    expect(checkout.git("status", "-s")).toBe("");
  },
  SLOW,
);

test(
  "with only git and another version of Bun, the pinned one is fetched",
  async () => {
    const sandbox = machine();
    const other = `#!/bin/sh\n[ "$1" = --version ] && echo 1.2.0 || exec '${process.execPath}' "$@"\n`;
    chmodSync(sandbox.folder("path").write({ bun: other }).file("bun"), 0o755);
    const checkout = clone(sandbox);
    const used = await succeed(checkout, ["build/bun.sh", "-p", "process.execPath"]);
    expect(used).toStartWith(checkout.file(".cache/bun"));
  },
  SLOW,
);

test(
  "a release installs from its own address with no Node, Bun or git",
  async () => {
    const builder = machine("bun");
    const release = builder.folder("release");
    using server = serveFolder(release);
    const platform = `${process.platform}-${process.arch}`;
    const options = ["--base-url", server.url.origin, "--output", release.path, platform];
    await succeed(clone(builder), ["bun", "run", "release", ...options]);
    expect(await succeed(release, ["sha256sum", "-c", "SHA256SUMS"])).toContain("convtrack.vsix: OK");
    const notices = await succeed(release, ["tar", "-xzOf", `convtrack-${platform}.tar.gz`, "THIRD-PARTY-NOTICES.md"]);
    expect(notices).toMatch(
      /JavaScriptCore[\s\S]+## isomorphic-git [\s\S]+## pako [\s\S]+Permission is hereby granted/,
    );
    await succeed(release, ["sh", join(projectRoot, "build/release/try.sh"), "."]);

    const user = machine();
    const repo = user.repo();
    rmSync(user.folder("path").file("git"));
    await succeed(repo, ["sh", "-c", `curl -fsSL ${server.url}install.sh | sh -s -- init --assistant claude`]);
    expectRecording(repo);
  },
  SLOW,
);

test.each(["packed", "from a git URL"])(
  "the npm package, %s",
  async (how) => {
    const sandbox = machine("node", "npm");
    const app = sandbox.repo("app", { "package.json": "{}\n" });
    const packed = async () => app.file((await succeed(app, ["npm", "pack", "--silent", source.path])).trim());
    await succeed(app, [
      "npm",
      "install",
      "--ignore-scripts",
      how === "packed" ? await packed() : `git+file://${source.path}`,
    ]);

    const names = Object.keys(await import("../../src/index.ts"));
    const example = `import { ${names} } from "convtrack"; console.log(typeof new ChangeAnalyzer().analyzeChange);`;
    app.write({ "example.mjs": example });
    expect(await succeed(app, [process.execPath, "example.mjs"])).toBe("function\n");
    expect(app.exec(["node", "example.mjs"]).stderr).toContain("library runs on Bun");

    app.write({
      "bunfig.toml": 'preload = ["./planted.js"]\n',
      "planted.js": "process.exit(7);",
      ".env": "XDG_DATA_HOME=.\n",
    });
    const convtrack = "node_modules/.bin/convtrack";
    expect(await succeed(app, [convtrack, "--version"])).toContain(version);
    expect(app.exec([convtrack, "no-such-command"]).status).toBe(2);
    const ui = app.spawn([convtrack, "ui", "--no-open"]);
    const page = await fetch(await firstLine(ui.stdout)).then((response) => response.text());
    ui.kill();
    expect(page).toContain("Skip to content");
    await succeed(app, [convtrack, "init", "--assistant", "claude"]);
    expectRecording(app.write({ node_modules: null }));
  },
  SLOW,
);
