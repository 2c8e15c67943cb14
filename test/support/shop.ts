import { Database } from "bun:sqlite";
import { ClaudeSession } from "./claude-session.ts";
import { installGitHooks } from "./git-hooks.ts";
import { Sandbox } from "./sandbox.ts";

export const CONFIG = "export const timeout = 30;\nexport const retries = 1;\n";

/** A repository with convtrack's git hooks, and a Claude Code session in it. */
export function shop({ settings, files, sandbox = new Sandbox(), initFlags } = {}) {
  if (settings) sandbox.configure(settings);
  const repo = installGitHooks(
    sandbox.repo("shop", files === undefined ? { "config.ts": CONFIG, "notes.md": "Notes\n" } : files, initFlags),
  );
  return { sandbox, repo, session: new ClaudeSession(repo) };
}

/** The prompts that a commit's message lists. */
export const promptsOn = (repo, revision) =>
  [...repo.message(revision).matchAll(/^ {2}• (.*)$/gm)].map((match) => match[1]);

export const pendingIn = (repo) =>
  repo.json("status").sessions.flatMap((session) => session.prompts.map(({ text }) => text));

/** Reads the store directly, after all background work. */
export function query(repo, sql, ...values) {
  repo.flush();
  using database = new Database(`${repo.sandbox.data}/store.db`, { readonly: true });
  database.run("PRAGMA busy_timeout = 10000");
  return database.query(sql).all(...values);
}

/** Changes the text of the pending prompts, past redaction. */
export function storePromptsAs(repo, text) {
  repo.flush();
  using database = new Database(`${repo.sandbox.data}/store.db`);
  database.run("PRAGMA busy_timeout = 10000");
  database.run("UPDATE prompts SET text = ? WHERE id IN (SELECT prompt_id FROM pending)", [text]);
}
