/** What a turn as a whole rests on: its own prompt, a plan, or an offer in an earlier turn, and the request behind those. */
import type { RemarkRow } from "../../store/rows.ts";
import { bestOf } from "./merit.ts";
import { type Phrase, phraseOf, proseOf } from "./phrases.ts";
import { accepts, agrees, choicesIn, type Statement, statementIn } from "./prompts.ts";
import { type Proposal, proposalIn } from "./proposals.ts";
import type { Turn, Turns } from "./turns.ts";
import { isForeign, sharedWith, topicsOf } from "./words.ts";

export interface Background {
  /** The prompt's own, if it has one. */
  statement?: Statement;
  /** A plan that was approved in an earlier turn, or that came with the prompt. */
  plan?: { turn: Turn; remark: RemarkRow };
  proposal?: Proposal & { turn: Turn };
  /** Few titles need it, and it takes longest to find. */
  request?: () => Request;
}

type Request = { turn: Turn; statement: Phrase & Pick<Statement, "among"> } | undefined;

function once(find: () => Request): () => Request {
  let found: [Request] | undefined;
  return () => {
    found ??= [find()];
    return found[0];
  };
}

/** A text is about some work if this share of its topics is in it. Unrelated talk has a few of any code's words. */
const RELATED = 0.25;

function relation(text: string, work: string): number {
  const topics = topicsOf(text.length > 3000 ? text.slice(0, 1500) + text.slice(-1500) : text);
  return sharedWith(work, topics) / (topics.length + 1);
}

/** Every edit under a plan asks for it. */
const headings = new WeakMap<RemarkRow, Phrase>();

export const headingOf = (plan: RemarkRow): Phrase => headings.getOrInsertComputed(plan, ({ text }) => headingIn(text));

function headingIn(plan: string): Phrase {
  const lines = proseOf(plan);
  const first = lines.filter((line) => line.startsWith("#")).slice(0, 1);
  const named = (line: string) => phraseOf(line.replace(/^\W*(\w+ )?plan(\W* [—–-]|:) /i, ""));
  return (
    [...first, ...lines]
      .values()
      .map(named)
      .find(({ topics }) => topics.length >= 2) ?? named(lines[0] ?? "")
  );
}

export function backgroundOf(turns: Turns, turn: Turn): Background {
  const { text, at } = turn.prompt;
  const handed = turn.remarks.find((remark) => remark.kind === "plan" && remark.at === at);
  if (handed)
    return {
      plan: { turn, remark: handed },
      request: once(() => requestAmong(turns.before(turn), handed.text.toLowerCase())),
    };
  const work = turn.work();
  const statement = statementIn(text, work, isGlossed(turn));
  if (statement?.isClear || !accepts(text)) return { statement };

  const earlier = turns.before(turn);
  const answered = answeredAmong(earlier, work) ?? (agrees(text) && !isGlossed(turn) ? onlyOffer(earlier) : undefined);
  if (!answered) return { statement };
  const remark = planOf(answered);
  const proposal = proposalIn(answered.prompt.reply ?? "", choicesIn(text), answered.edits.length > 0);
  // A short prompt that does not agree in words may be news of its own, unless an offer fits what was then done.
  if (!agrees(text) && !remark && !bestOf(proposal?.phrases ?? [], work)) return { statement };
  const from = earlier.slice(earlier.indexOf(answered));
  // If the work was talked of or offered before, the answered turn may be an aside whose reply only repeated an offer.
  const leftOpen = (each: Turn) =>
    each.edits.length ? (proposalIn(saidIn(each), [], true)?.text ?? "") : saidIn(each);
  const isFirst = () => !from.slice(1).some((each) => relation(leftOpen(each), work) >= RELATED / 2);
  const request = once(
    () =>
      requestAmong(from, `${work}\n${(proposal?.text ?? "").toLowerCase()}`) ??
      (isFirst() ? questionOf(answered) : undefined),
  );
  return {
    statement,
    request,
    plan: remark && { turn: answered, remark },
    proposal: proposal && { ...proposal, turn: answered },
  };
}

const planOf = ({ remarks }: Turn) => remarks.findLast(({ kind }) => kind === "plan");
const saidIn = (turn: Turn): string => turn.prompt.reply ?? planOf(turn)?.text ?? "";

/** The turn just before, unless one further back, with no work in between, has much more to do with what was done. */
function answeredAmong(earlier: Turn[], work: string): Turn | undefined {
  let best: Turn | undefined;
  let most = 0;
  for (const turn of earlier) {
    const related = Math.max(relation(saidIn(turn), work), relation(`${turn.prompt.text}\n${saidIn(turn)}`, work));
    if (related >= RELATED / 2 && related > most * 2) [best, most] = [turn, related];
    if (turn.edits.length > 0 || most >= RELATED) break;
  }
  return best;
}

/** The assistant said enough of the work, in another language than English, to tell what else is about it. */
const isGlossed = (turn: Turn): boolean => topicsOf(turn.gloss()).length >= 3;

/** An offer in another language cannot be held against the code. A go-ahead answers it if no other is open. */
function onlyOffer(earlier: Turn[]): Turn | undefined {
  const worked = earlier.findIndex(({ edits }) => edits.length > 0);
  const offering = earlier
    .slice(0, worked < 0 ? undefined : worked + 1)
    .filter((turn) => proposalIn(saidIn(turn), [], true));
  return offering.length === 1 ? offering.find((turn) => isForeign(saidIn(turn))) : undefined;
}

/** The latest of some turns whose prompt states something about the subject. Earlier work ends the search. */
function requestAmong(earlier: Turn[], subject: string): Request {
  for (const turn of earlier) {
    // Its request was met, and what was said since is another matter. A plan is a file of its own.
    if (turn !== earlier[0] && !planOf(turn) && turn.edits.length > 0) return undefined;
    const statement = statementIn(turn.prompt.text, subject);
    if (statement && relation(statement.text, subject) >= RELATED) return { turn, statement };
    if (turn.edits.length > 0) return undefined;
  }
  return undefined;
}

/** A problem may be put in other words than its cure. A turn that only talked was still about its prompt. */
function questionOf(turn: Turn): Request {
  const statement = phraseOf(turn.prompt.text);
  return turn.edits.length === 0 && statement.topics.length >= 2 ? { turn, statement } : undefined;
}
