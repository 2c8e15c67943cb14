/** Works out what git is doing when it calls prepare-commit-msg, since its arguments say too little. */
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import type { Commit } from "../git/provider.ts";
import type { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";

const REPLAY_MARKS = ["rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD", "MERGE_HEAD"];

/** A merge, a rebase, a cherry-pick or a revert: work that was done before, and so takes no pending prompt. */
export function isReplay({ gitDir }: Checkout, source: string, message: string): boolean {
  if (source === "merge" || source === "squash") return true;
  if (REPLAY_MARKS.some((name) => existsSync(join(gitDir, name)))) return true;
  // `revert --no-edit` leaves no mark.
  return /^This reverts commit [0-9a-f]{7}/m.test(message);
}

/** The arguments of the git process above this one, where the system shows them. */
function gitArguments(): string[] | undefined {
  if (!existsSync("/proc/self/stat")) return undefined;
  let pid = process.ppid;
  // Hook managers put a few shells and runners in between.
  for (let depth = 0; depth < 10 && pid > 1; depth++) {
    const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    if (/^git(-commit)?$/.test(basename(words[0] ?? ""))) return words;
    pid = Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ")[1]);
  }
  return undefined;
}

/**
 * git does not tell a hook about `--amend -m`. Where its command line cannot be read, the clue is an author date that
 * is HEAD's, though not when that is the present moment, as it is for two commits made within a second.
 */
export async function isAmend(
  context: Context,
  source: string,
  head: () => Promise<Commit | undefined>,
): Promise<boolean> {
  const words = gitArguments();
  if (words) return words.some((word) => /^--am(e|en|end)?$/.test(word));
  const authoredAt = Number(context.env.GIT_AUTHOR_DATE?.match(/^@(\d+)/)?.[1]) * 1000;
  const mayBe = source === "commit" || context.now() - authoredAt > 2000;
  return mayBe && authoredAt === (await head())?.authoredAt;
}

const SESSION_VARIABLES = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID"];

/** The session whose shell this process runs in. Gemini CLI gives no id, so it counts only if it has one turn running here. */
export function committingSession({ env }: Context, store: Store, checkoutId: number): number | undefined {
  const keys = SESSION_VARIABLES.flatMap((name) => env[name] || []);
  if (keys.length) {
    const latest = "SELECT id FROM sessions WHERE key IN (SELECT value FROM json_each(?)) ORDER BY active_at DESC";
    return store.column<number>(latest, JSON.stringify(keys))[0];
  }
  if (!env.GEMINI_CLI) return undefined;
  const running = store.column<number>(
    `SELECT DISTINCT sessions.id FROM sessions INDEXED BY sessions_open
     JOIN visits ON visits.session_id = sessions.id JOIN spans ON spans.session_id = sessions.id
     WHERE sessions.ended_at IS NULL AND assistant = 'gemini' AND checkout_id = ? AND spans.ended_at IS NULL`,
    checkoutId,
  );
  return running.length === 1 ? running[0] : undefined;
}
