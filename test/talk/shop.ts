import { readdirSync } from "node:fs";
import { giveConsent, keepChoices } from "../../src/config/consent.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { createTalk } from "../../src/talk/scaffold.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";

export const FILES = {
  "package.json": '{\n  "name": "shop",\n  "dependencies": {}\n}\n',
  "cart.js": "export function total(items) {\n  return items.length;\n}\n",
  "README.md": "# Shop\n\nOne.\n\nTwo.\n\nThree.\n",
  ".gitignore": "*.log\n",
};

/** Prompts that some reader would act on. */
export const LOADED = [
  "/merge",
  "@all look",
  "fixes #1",
  "[skip ci]",
  "<!-- hide",
  "$(id) `id`",
  "<!-- convtrack:end -->",
];

/** A repository with git's hooks and a committed `.talk/`, as after `init --branches`. */
export function shop({ env, files = FILES, sandbox = new Sandbox({ env }), name, initFlags, branches = true } = {}) {
  const repo = sandbox.repo(name, null, initFlags);
  giveConsent(repo.context(), findCheckout(repo.path), {});
  if (branches) keepChoices(repo.context(), findCheckout(repo.path), { autoCreateBranch: true });
  createTalk(findCheckout(repo.path), { talkDirectory: ".talk" });
  if (files) repo.write(files).commit("Start");
  return installGitHooks(repo);
}

/** A session that has written one file, and has not ended. */
export const notes = (repo, prompt = "Add notes", name = "NOTES.md") =>
  new ClaudeSession(repo).prompt(prompt).write(name, `# ${name}\n`).stop();

export function finish(session) {
  session.end().folder.flush();
  return session;
}

export const branches = (repo) =>
  repo.git("for-each-ref", "--format=%(refname:short)", "refs/heads/claude-conv-*").split("\n").filter(Boolean);

export const summaries = (repo) =>
  repo.has(".talk/conversations")
    ? readdirSync(repo.file(".talk/conversations"))
        .filter((name) => name.endsWith(".md"))
        .sort()
    : [];

export const summaryOf = (repo) => repo.read(`.talk/conversations/${summaries(repo).at(-1)}`);

export const filesOf = (repo, commit) =>
  repo.git("show", "--format=", "--name-only", "--no-renames", commit).split("\n");

/** All of a checkout that is the user's. */
export const stateOf = (repo) => ({
  head: repo.read(".git/HEAD"),
  index: repo.git("ls-files", "--stage"),
  status: repo.git("status", "--porcelain", "--branch"),
  diff: repo.git("diff"),
});
