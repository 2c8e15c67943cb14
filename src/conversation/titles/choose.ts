/** Chooses the title of one edit, or of a turn. docs/intents.md has the rules. */
import { MAX_TITLE_CHARACTERS, type Title } from "../../model/intent.ts";
import type { PromptRow, RemarkRow } from "../../store/rows.ts";
import { excerpt } from "../../text/inert.ts";
import { type Background, headingOf } from "./background.ts";
import { bestOf, meritOf, type Phrase } from "./phrases.ts";
import { choicesIn, statementIn } from "./prompts.ts";
import type { Turn } from "./turns.ts";

/** A turn as it stood at an edit or, with no `editedAt`, at its end. */
export interface Moment extends Background {
  turn: Turn;
  editedAt?: number;
  steps: RemarkRow[];
  tasks: RemarkRow[];
  decisions: PromptRow[];
}

/** `from` is the id of the prompt whose turn it quotes. */
type Chosen = Title & { from?: number };

/** Phrases that a title may be taken from, with how much speaks for them before any is read. */
type Source = [source: Title["source"], from: number | undefined, lead: number, phrases: () => Phrase[] | undefined];

/** With a title this good, the sources that start behind are not read. */
const ENOUGH_MERIT = 2;
/** How many of the assistant's remarks before an edit may be about it. */
const STEPS_BACK = 4;
/** A turn with so few edits does one thing. */
const SMALL_TURN = 4;

export function chooseTitle(moment: Moment): Chosen {
  const { turn, editedAt, statement, plan, proposal, decisions } = moment;
  const work = turn.work(editedAt);
  const merit = statement ? meritOf(statement, work) : -Infinity;
  const correction = decisions.findLast(({ joins }) => editedAt && (joins === "correction" || joins === "refusal"));
  const redirection = correction && statementIn(correction.text, work);
  if (redirection?.isClear && meritOf(redirection, work) > merit)
    return { title: redirection.text, source: "request", from: correction?.id };
  if (statement?.isClear && (turn.edits.length <= SMALL_TURN || editedAt === undefined || merit >= 1))
    return { title: statement.text, source: "prompt" };
  const choosesOption = plan?.turn !== turn && proposal && choicesIn(turn.prompt.text).length > 0;
  const heading = plan && !choosesOption ? headingOf(plan.remark.text) : undefined;
  if (heading && heading.faults < 1.5) return { title: heading.text, source: "plan", from: plan?.turn.prompt.id };

  // A title that is wrong is worse than the bare prompt.
  let chosen: Chosen = { title: statement?.text ?? excerpt(turn.prompt.text, MAX_TITLE_CHARACTERS), source: "prompt" };
  let most = 0;
  for (const [source, from, lead, phrases] of sourcesOf(moment, heading)) {
    if (lead < 0 && most >= ENOUGH_MERIT) break;
    const best = bestOf(phrases() ?? [], work, most - lead);
    if (best) [chosen, most] = [{ title: best.text, source, from }, best.merit + lead];
  }
  return chosen;
}

function sourcesOf(moment: Moment, heading: Phrase | undefined): Source[] {
  const { turn, editedAt, statement, plan, proposal, request, steps, tasks } = moment;
  const { id, reply } = turn.prompt;
  // What was said before a commit is about that one.
  const since = turn.subjects.findLast(({ at }) => at < (editedAt ?? 0))?.at ?? 0;
  const latest = (remarks: RemarkRow[], count: number) =>
    (editedAt === undefined
      ? remarks
      : remarks
          .filter(({ at }) => at > since)
          .slice(-count)
          .reverse()
    ).flatMap(({ text }) => turn.phrasesOf(text));
  return [
    ["proposal", proposal?.turn.prompt.id, 1.2, () => proposal?.phrases],
    ["step", id, 1.2, () => latest(tasks, 1)],
    ["prompt", id, 0.8, () => statement && [statement]],
    ["step", id, 1.3, () => turn.phrasesOf(turn.subjects.find(({ at }) => at >= (editedAt ?? 0))?.text ?? "")],
    [
      "plan",
      plan?.turn.prompt.id,
      0.8,
      () => plan && heading && [heading, ...turn.phrasesOf(plan.remark.text).slice(1, 4)],
    ],
    ["step", id, 0.4, () => latest(steps, 1)],
    ["request", request?.turn.prompt.id, 0.2, () => request && [request.statement]],
    ["step", id, -0.3, () => latest(steps, STEPS_BACK)],
    ["proposal", proposal?.turn.prompt.id, -0.7, () => proposal?.details],
    ["step", id, -0.9, () => turn.phrasesOf(reply ?? "")],
  ];
}
