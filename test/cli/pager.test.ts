import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { atTerminal } from "../support/terminal.ts";

function setUp(prompt = "Add a cart") {
  const repo = new Sandbox().repo();
  const transcript = repo.file("t.jsonl");
  const record = { type: "user", uuid: "u1", sessionId: "s1", message: { role: "user", content: prompt } };
  repo.write({ "t.jsonl": `${JSON.stringify(record)}\n` });
  const read = async (env, { folder = repo, flags = [] } = {}) => {
    const { status, screen } = await atTerminal(folder, ["read", transcript, "--user", ...flags], { env });
    expect(status).toBe(0);
    return screen;
  };
  return { repo, read };
}

const marking = (mark) => `sed 's/^/${mark}:/'`;

test("the pager is GIT_PAGER, core.pager, PAGER or less, in that order", async () => {
  const { repo, read } = setUp();
  repo.write({ "bin/less": '#!/bin/sh\nsed "s/^/less $LESS:/"\n' });
  chmodSync(repo.file("bin/less"), 0o755);
  const PATH = `${repo.file("bin")}:${repo.sandbox.env.PATH}`;
  expect(await read({ PATH, PAGER: undefined })).toContain("less FRX:Add a cart");
  const PAGER = marking("plain");
  expect(await read({ PAGER })).toContain("plain:Add a cart");
  repo.git("config", "core.pager", marking("core"));
  expect(await read({ PAGER })).toContain("core:Add a cart");
  expect(await read({ PAGER, GIT_PAGER: marking("git") })).toContain("git:Add a cart");
  expect(await read({ PAGER }, { flags: ["--no-pager"] })).toContain("\nAdd a cart");
  expect(repo.convtrack("read", "t.jsonl", "--user", { env: { PAGER } }).stdout).toContain("\nAdd a cart");
});

test("a pager that is missing, or quits early, is no error", async () => {
  const { read } = setUp("Add a cart\n".repeat(20_000));
  expect(await read({ PAGER: "no-such-pager -R" })).toStartWith("<user_1>\nAdd a cart");
  expect(await read({ PAGER: "head -n 1" })).toStartWith("<user_1>\nExtracted");
});

test("files that come with a clone do not choose the pager", async () => {
  const { repo, read } = setUp();
  repo.git("config", "--file", "shared.config", "core.pager", marking("theirs"));
  repo.git("config", "include.path", "../shared.config");
  repo.git("init", "-q", "--bare", "inner");
  repo.git("config", "--file", "inner/config", "core.pager", marking("theirs"));
  const env = { PAGER: marking("mine") };
  expect(await read(env)).toContain("mine:Add a cart");
  expect(await read(env, { folder: repo.sandbox.folder(repo.file("inner")) })).toContain("mine:Add a cart");
});
