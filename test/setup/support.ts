import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { findTool, Sandbox } from "../support/sandbox.ts";

export const EVERY_ASSISTANT = "claude,codex,gemini,cursor,copilot,vscode";

/** What git and convtrack rewrite in the course of ordinary work. */
const VOLATILE =
  /^(tmp|home\/\.local)(\/|$)|\/\.git\/(objects|logs|refs|index|COMMIT_EDITMSG|ORIG_HEAD|AUTO_MERGE)|\/worktrees\/[^/]+\/index$/;

/** Every file, link and folder of a sandbox, with its mode and bytes. */
export function snapshot({ root }) {
  const entries = {};
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(root, path);
    if (VOLATILE.test(name)) continue;
    const content = entry.isSymbolicLink() ? readlinkSync(path) : entry.isFile() ? readFileSync(path, "latin1") : "";
    entries[name] = `${lstatSync(path).mode.toString(8)} ${content}`;
  }
  return entries;
}

/** Runs a command that must succeed, and returns what it prints. */
export function succeed(folder, ...args) {
  const { status, stdout, stderr } = folder.convtrack(...args);
  if (status !== 0) throw new Error(`convtrack ${args[0]} exited with ${status}:\n${stderr}${stdout}`);
  return stdout;
}

export function writeScript(folder, name, text) {
  folder.write({ [name]: text });
  chmodSync(folder.file(name), 0o755);
}

const NEW_GIT = findTool("git");

export const hasNewGit = Bun.semver.satisfies(
  Bun.spawnSync([NEW_GIT, "version"])
    .stdout.toString()
    .match(/\d+\.\d+\.\d+/)[0],
  ">=2.54",
);

/** A sandbox whose `git` has hooks in its config, and whose PATH has the system's git after it only if asked. */
export function withNewGit({ besideSystemGit = false } = {}) {
  const sandbox = new Sandbox();
  const bin = sandbox.folder("bin");
  symlinkSync(NEW_GIT, bin.file("git"));
  for (const name of ["sh", "bash", "env", "cat", "grep", "basename", "dirname", "uname", "tr", "sed"]) {
    symlinkSync(Bun.which(name), bin.file(name));
  }
  sandbox.env.PATH = besideSystemGit ? `${bin.path}:${sandbox.env.PATH}` : bin.path;
  return sandbox;
}

/** A sandbox in which `git` gives its version as 2.39 whatever it is, so that convtrack uses the hooks folder. */
export function withOldGit() {
  const sandbox = new Sandbox();
  writeScript(
    sandbox.folder("bin"),
    "git",
    `#!/bin/sh\n[ "$*" != version ] || exec echo git version 2.39.5\nexec '${Bun.which("git")}' "$@"\n`,
  );
  sandbox.env.PATH = `${sandbox.root}/bin:${sandbox.env.PATH}`;
  return sandbox;
}

let turns = 0;

/** Plays a turn that writes a file, waits for the worker, and returns the prompt. */
export function playTurn(repo) {
  const prompt = `Add module number ${++turns}`;
  new ClaudeSession(repo).prompt(prompt).write(`module-${turns}.js`, "export {};\n").stop();
  repo.flush();
  return prompt;
}
