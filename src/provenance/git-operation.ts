/** Works out what git is doing when it calls prepare-commit-msg, since its arguments say too little. */

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { runningAssistants } from "../assistants/profiles.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Commit } from "../git/provider.ts";
import type { SessionRow } from "../store/rows.ts";
import { inList } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { readText } from "../system/files.ts";

/** Each is written when git stops for conflicts to be resolved, or just before it commits. */
const STOP_MARKS = [
  "rebase-merge/stopped-sha",
  "rebase-apply/patch",
  "MERGE_HEAD",
  "REVERT_HEAD",
  "SQUASH_MSG",
  "CHERRY_PICK_HEAD",
];

/**
 * A merge, a rebase, a cherry-pick or a revert commits work that was done before, and so takes no pending prompt but
 * those of what was done since it stopped. Undefined for an ordinary commit.
 */
export function replayOf({ gitDir }: Checkout, source: string, message: string): { stoppedAt?: number } | undefined {
  const timeOf = (name: string) => statSync(join(gitDir, name), { throwIfNoEntry: false })?.mtimeMs;
  const rebasing = timeOf("rebase-merge") !== undefined;
  // `commit -m` after `merge --squash` is the author's own commit, whose work is found again by its content.
  const marks = rebasing
    ? STOP_MARKS.slice(0, 1)
    : STOP_MARKS.filter((name) => name !== "SQUASH_MSG" || source === "squash");
  const stoppedAt = marks.map(timeOf).find(Boolean);
  // `revert --no-edit` leaves no mark but its message.
  const reverting = timeOf("MERGE_MSG") && /^This reverts commit [0-9a-f]{7}/m.test(message);
  return stoppedAt || rebasing || reverting || source === "merge" || source === "squash" ? { stoppedAt } : undefined;
}

/** The commits that a rebase is folding into this one. `fixup` drops their messages. */
export const foldedCommits = ({ gitDir }: Checkout): string[] =>
  readText(join(gitDir, "rebase-merge", "current-fixups"))?.match(/(?<=^fixup )[0-9a-f]+/gm) ?? [];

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
  if (words)
    return words.some((word, index) => /^--am(e|en|end)?$/.test(word) && !/^-\w*m$/.test(words[index - 1] ?? ""));
  const authoredAt = Number(context.env.GIT_AUTHOR_DATE?.match(/^@(\d+)/)?.[1]) * 1000;
  const mayBe = source === "commit" || context.now() - authoredAt > 2000;
  return mayBe && authoredAt === (await head())?.authoredAt;
}

/** The session whose shell this process runs in. An assistant that gives no id counts only if it has one turn running here. */
export function committingSession({ env }: Context, store: Store, { root }: Checkout): SessionRow | undefined {
  const assistants = runningAssistants(env);
  const keys = assistants.flatMap(({ key }) => key || []);
  if (keys.length) {
    return store.get(`SELECT * FROM sessions WHERE key ${inList()} ORDER BY active_at DESC`, JSON.stringify(keys));
  }
  if (assistants.length === 0) return undefined;
  const running = store.all<SessionRow>(
    `SELECT DISTINCT sessions.* FROM sessions INDEXED BY sessions_open
     JOIN visits ON visits.session_id = sessions.id JOIN checkouts ON checkouts.id = checkout_id
     JOIN spans ON spans.session_id = sessions.id
     WHERE sessions.ended_at IS NULL AND assistant ${inList()} AND root = ? AND spans.ended_at IS NULL`,
    JSON.stringify(assistants.map(({ assistant }) => assistant)),
    root,
  );
  return running.length === 1 ? running[0] : undefined;
}
