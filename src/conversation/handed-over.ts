/** What a turn that began with a hand-off brief goes on from. */
import { isTyped } from "../model/hand-off.ts";
import type { PromptRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { type Background, backgroundOf } from "./titles/background.ts";
import { phraseOf } from "./titles/phrases.ts";
import { accepts, statementIn } from "./titles/prompts.ts";
import type { Turn, Turns } from "./titles/turns.ts";
import { sharedWith, topicsOf } from "./titles/words.ts";

/** A session's prompts before a time, after those of the sessions whose work it took over. Oldest first. */
export const promptsLeadingTo = (store: Store, sessionKey: string, at: number): PromptRow[] =>
  store.all(
    `WITH RECURSIVE chain (key, until) AS (
       SELECT ?, ?
       UNION SELECT coalesce(resumes, continues), at
       FROM chain JOIN sessions USING (key) JOIN prompts ON session_id = sessions.id AND at < until
       WHERE resumes NOT NULL OR at = (SELECT min(at) FROM prompts WHERE session_id = sessions.id))
     SELECT DISTINCT prompts.* FROM chain JOIN sessions USING (key) JOIN prompts ON session_id = sessions.id AND at < until
     ORDER BY at, prompts.id`,
    ...[sessionKey, at],
  );

const hasPlan = ({ remarks }: Turn) => remarks.some(({ kind }) => kind === "plan");

/** The turns since the last commit or, if none of those asks for anything, since the one before. */
function latestStretch(store: Store, all: Turn[], asks: (turn: Turn) => boolean): Turn[] {
  const isCommitted = ({ prompt, commits }: Turn) =>
    commits.length > 0 || store.get("SELECT 1 FROM carried WHERE prompt_id = ? AND NOT repeated", prompt.id);
  const last = all.findLastIndex(asks);
  const lastWork = all.findLastIndex(({ edits }, index) => index < last && edits.length > 0);
  const ended = all.findLastIndex((turn, index) => index <= lastWork && turn.edits.length > 0 && isCommitted(turn));
  return all.slice(ended + 1);
}

/** The turns whose prompts or files have most to do with some work, and those that come close. */
function borneOut(earlier: Turn[], doing: Turn | undefined): Turn[] {
  if (!doing) return [];
  const paths = doing.pathsBetween(0, Infinity);
  const fits = earlier.map((turn) => {
    const topics = topicsOf(turn.prompt.text.slice(0, 3000));
    const shared = sharedWith(doing.work(), topics);
    const hasSameFile = !turn.pathsBetween(0, Infinity).isDisjointFrom(paths);
    return Math.max(shared < 2 ? 0 : shared / (topics.length + 1), hasSameFile ? 0.5 : 0);
  });
  const least = Math.max(0.25, Math.max(...fits) * 0.75);
  return earlier.filter((_, index) => (fits[index] ?? 0) >= least);
}

/** How many of a long history's turns are examined. */
const TURNS_BACK = 60;

/**
 * The turn whose prompt began the work that was handed over. Of the requests since the last commit, it is the first that
 * `doing` bears out, or else the first that led to an edit or a plan. Talk that came before either is not taken for it.
 */
export function requestAmongHanded(store: Store, turns: Turns, prompts: PromptRow[], doing?: Turn): Turn | undefined {
  const all = prompts
    .filter(({ joins }) => !joins)
    .slice(-TURNS_BACK)
    .flatMap(({ id }) => turns.of(id) ?? []);
  const requestOf = (turn: Turn): Turn | undefined => {
    if (!isTyped(turn.prompt)) return undefined;
    const { statement, request, plan } = backgroundOf(turns, turn);
    const earlier = request?.()?.turn;
    if (earlier && isTyped(earlier.prompt)) return earlier;
    // A turn that was cut off has no work to hold its prompt against.
    const { text } = turn.prompt;
    const isUnmet = turn.edits.length + turn.commits.length === 0 && statementIn(text, text.toLowerCase());
    return statement || isUnmet || plan?.turn === turn ? turn : undefined;
  };
  const stretch = latestStretch(store, all, (turn) => requestOf(turn) !== undefined);
  const candidates = [
    ...borneOut(stretch, doing),
    ...borneOut(all, doing).reverse(),
    ...stretch.filter((turn) => turn.edits.length > 0 || hasPlan(turn)),
    ...stretch.toReversed(),
  ];
  return candidates.values().map(requestOf).find(Boolean) ?? all.find(({ prompt }) => isTyped(prompt));
}

/** The brief that a turn began with or, for a go-ahead, that the turns just before it answer. */
function briefBehind(turns: Turns, turn: Turn, { statement }: Background): PromptRow | undefined {
  if (turn.prompt.resumes) return turn.prompt;
  if (statement?.isClear || !accepts(turn.prompt.text)) return undefined;
  return turns.before(turn).find(({ prompt }) => prompt.resumes || !accepts(prompt.text))?.prompt;
}

/** `backgroundOf`, with the request that a brief stands for. */
export function backgroundAcrossHandOffs(store: Store, turns: Turns, turn: Turn): Background {
  const own = isTyped(turn.prompt) ? backgroundOf(turns, turn) : {};
  const { resumes, at = 0 } = briefBehind(turns, turn, own) ?? {};
  if (!resumes) return own;
  const prompts = promptsLeadingTo(store, resumes, at);
  const asked = requestAmongHanded(store, turns, prompts, turn);
  const text = asked?.prompt.text ?? "";
  const request = asked && { turn: asked, statement: statementIn(text, turn.work()) ?? phraseOf(text.slice(0, 1000)) };
  return { ...own, request: () => request };
}
