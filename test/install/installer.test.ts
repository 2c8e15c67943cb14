import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { chmodSync, readdirSync, statSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { lacksCurl, scriptRelease, serveFolder } from "./release-server.ts";

describe.skipIf(lacksCurl)("curl | sh", () => {
  let [work, release, server, bin] = [];

  beforeEach(() => {
    const sandbox = new Sandbox();
    release = scriptRelease(sandbox, (platform) => `printf '%s|' ${platform} "$@"`);
    server = serveFolder(release);
    work = sandbox.folder();
    bin = sandbox.folder(`${sandbox.home}/.local/bin`);
    pretend("Linux", "x86_64");
  });
  afterEach(() => server.stop(true));

  function pretend(system, machine, { libc = "GNU libc", arm = "" } = {}) {
    const programs = {
      uname: `[ $1 = -s ] && echo ${system} || echo ${machine}`,
      ldd: `echo ${libc} >&2`,
      sysctl: `echo ${arm}`,
    };
    for (const [name, body] of Object.entries(programs))
      chmodSync(work.write({ [name]: `#!/bin/sh\n${body}\n` }).file(name), 0o755);
  }

  const install = (args = [], env = {}) =>
    work.execAsync(["sh", "-c", 'curl -fsSL "$URL/install.sh" | sh -s -- "$@"', "sh", ...args], {
      env: {
        URL: server.url.origin,
        CONVTRACK_BASE_URL: server.url.href,
        PATH: `${work.path}:${work.sandbox.env.PATH}`,
        ...env,
      },
    });

  test("picks the platform", async () => {
    const machines = {
      "linux-x64": ["Linux", "x86_64"],
      "linux-arm64": ["Linux", "aarch64"],
      "linux-arm64-musl": ["Linux", "aarch64", { libc: "musl libc" }],
      "darwin-x64": ["Darwin", "x86_64"],
      "darwin-arm64": ["Darwin", "x86_64", { arm: "1" }],
      "windows-x64": ["MINGW64_NT-10.0", "x86_64"],
    };
    for (const [platform, machine] of Object.entries(machines)) {
      pretend(...machine);
      expect((await install(["init"])).stdout).toBe(`${platform}|init|`);
    }
    expect(readdirSync(bin.path).sort()).toEqual(["convtrack", "convtrack.exe"]);
    pretend("Linux", "riscv64");
    expect(await install()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no binary for Linux on riscv64"),
    });
  });

  test("goes on to a command, with its words as they were", async () => {
    expect((await install(["monitor", "Fix $HOME's *"])).stdout).toBe("linux-x64|monitor|Fix $HOME's *|");
  });

  test("says when the folder is not on PATH", async () => {
    const folder = work.file("my tools");
    expect((await install([], { CONVTRACK_INSTALL_DIR: "my tools" })).stderr).toContain(
      `export PATH="${folder}:$PATH"`,
    );
    const onPath = await install([], { CONVTRACK_INSTALL_DIR: folder, PATH: `${folder}:${work.sandbox.env.PATH}` });
    expect(onPath).toMatchObject({ status: 0, stderr: expect.not.stringContaining("PATH") });
  });

  test("replaces the binary by a rename, so that a running one is undisturbed", async () => {
    const before = statSync(bin.write({ convtrack: "old" }).file("convtrack")).ino;
    expect((await install()).status).toBe(0);
    expect(statSync(bin.file("convtrack")).ino).not.toBe(before);
    expect(bin.exec(["./convtrack"]).stdout).toBe("linux-x64|");
  });

  test.each([
    ["a wrong sum", () => release.write({ "convtrack-linux-x64.tar.gz": "other" }), "does not match its SHA-256 sum"],
    ["no sums", () => release.write({ SHA256SUMS: null }), "could not download SHA256SUMS"],
    ["a binary that does not start", () => scriptRelease(work.sandbox, () => "exit 9"), "does not run on this machine"],
  ])("keeps the old binary on %s", async (_, spoil, cause) => {
    bin.write({ convtrack: "old" });
    spoil();
    expect(await install(["init"])).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
    expect([readdirSync(bin.path), bin.read("convtrack")]).toEqual([["convtrack"], "old"]);
  });

  test("a script that was cut short does nothing", async () => {
    release.write({ "install.sh": release.read("install.sh").slice(0, -8) });
    expect((await install()).status).not.toBe(0);
    expect(readdirSync(bin.path)).toEqual([]);
  });

  test("with no address, it never builds whatever is in the working folder", async () => {
    work.write({ "build/compile.ts": "", "build/bun.sh": "touch built" });
    const { status, stderr } = await install([], { CONVTRACK_BASE_URL: "" });
    expect([status, work.has("built")]).toEqual([1, false]);
    expect(stderr).toContain("set CONVTRACK_BASE_URL");
  });
});
