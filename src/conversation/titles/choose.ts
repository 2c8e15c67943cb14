/** Chooses the title of one edit, or of a turn. docs/intents.md gives the order of its sources. */
import { MAX_TITLE_CHARACTERS, type Title } from "../../model/intent.ts";
import type { PromptRow, RemarkRow } from "../../store/rows.ts";
import { excerpt } from "../../text/inert.ts";
import { type Background, headingOf } from "./background.ts";
import { bestOf, meritOf } from "./merit.ts";
import { type Phrase, sharedWith } from "./phrases.ts";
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
type Source = [source: Title["source"], lead: number, phrases: () => Phrase[] | undefined];

/** With a title this good, the sources whose lead is `BEHIND` or less are not read. */
const ENOUGH_MERIT = 2;
const BEHIND = 0.2;
/** A commit's subject with fewer may only say where the work came from, as in "Address review feedback". */
const TOPICS_OF_A_SUBJECT = 3;
/** How many of the assistant's remarks before an edit may be about it. */
const STEPS_BACK = 4;
/** A task that has had so many edits is a phase of the work, or was left open. */
const EDITS_OF_A_TASK = 4;
/** The remark that opens some work may be about all of it, if that is in no more files. */
const FILES_ANNOUNCED = 10;
/** A turn with so few edits does one thing. */
const SMALL_TURN = 4;

export function chooseTitle(moment: Moment): Chosen {
  const { turn, editedAt, statement, plan, proposal, decisions } = moment;
  // The edit is read only if the title turns on it.
  const merit = (phrase?: Phrase) => (phrase ? meritOf(phrase, turn.work(editedAt)) : -Infinity);
  const correction = decisions.findLast(({ joins }) => editedAt && (joins === "correction" || joins === "refusal"));
  const redirection = correction && statementIn(correction.text, turn.work(editedAt));
  if (redirection?.isClear && merit(redirection) > merit(statement))
    return { title: redirection.text, source: "request", from: correction?.id };
  const covers = () => !statement?.isExtract && (turn.edits.length <= SMALL_TURN || merit(statement) >= 1);
  if (statement?.isClear && (editedAt === undefined || covers())) return { title: statement.text, source: "prompt" };
  const choosesOption = plan?.turn !== turn && proposal && choicesIn(turn.prompt.text).length > 0;
  const heading = plan && !choosesOption ? headingOf(plan.remark) : undefined;
  if (heading && heading.faults < 1.5) return { title: heading.text, source: "plan", from: plan?.turn.prompt.id };
  const committed = editedAt === undefined ? undefined : committedTitle(turn, editedAt);
  if (committed) return committed;

  const { title, source } = closestTitle(moment, heading);
  const quoted =
    source === "request" ? moment.request?.() : { plan, proposal, prompt: undefined, step: undefined }[source];
  return { title, source, from: quoted?.turn.prompt.id };
}

/** A commit's subject is written with all of its changes in view, so it needs no word of an edit that it surely took. */
function committedTitle(turn: Turn, editedAt: number): Chosen | undefined {
  const commit = turn.commitOf(editedAt);
  const [subject] = turn.phrasesOf(commit?.subject ?? "");
  if (!commit || !subject || (subject.topics.length < TOPICS_OF_A_SUBJECT && subject.faults >= 1)) return undefined;
  const { text, topics } = subject;
  const isAbout = () =>
    sharedWith(turn.work(editedAt), topics) > 0 && sharedWith(turn.work(), topics) * 2 >= topics.length;
  return commit.isSure || isAbout() ? { title: text, source: "step", from: commit.promptId ?? undefined } : undefined;
}

function closestTitle(moment: Moment, heading: Phrase | undefined): Title {
  const { turn, editedAt, statement } = moment;
  const work = turn.work(editedAt);
  // A title that is wrong is worse than the bare prompt.
  let chosen: Title = { title: statement?.text ?? excerpt(turn.prompt.text, MAX_TITLE_CHARACTERS), source: "prompt" };
  let most = 0;
  const paths = editedAt === undefined ? "" : [...turn.pathsBetween(editedAt, editedAt)].join("\n").toLowerCase();
  for (const [source, lead, phrases] of sourcesOf(moment, heading)) {
    if (lead <= BEHIND && most >= ENOUGH_MERIT) continue;
    const best = bestOf(phrases() ?? [], work, most - lead, paths);
    if (best) [chosen, most] = [{ title: best.text, source }, best.merit + lead];
  }
  return chosen;
}

/** The remarks that still hold at an edit. Those before a commit are about that one. */
function currentAt({ turn, steps, tasks }: Moment, editedAt: number) {
  const since = turn.commits.findLast(({ at }) => at < editedAt)?.at ?? 0;
  const recent = steps.filter(({ at }) => at > since);
  const here = turn.pathsBetween(editedAt, editedAt);
  const task = tasks.findLast(({ at }) => at > since);
  // The first may announce all of the work. Any other is about the files that were edited before the next.
  const isAboutHere = ({ at }: RemarkRow, index: number) =>
    (index === 0 && turn.pathsBetween(since, Infinity).size <= FILES_ANNOUNCED) ||
    !turn.pathsBetween(at, (recent[index + 1]?.at ?? editedAt) - 1).isDisjointFrom(here);
  const underTask = new Set(turn.edits.map(({ at }) => at).filter((at) => task && at >= task.at && at < editedAt));
  return {
    tasks: task ? [task] : [],
    isTaskStale: underTask.size >= EDITS_OF_A_TASK,
    steps: recent.slice(-1),
    earlierSteps: recent.slice(0, -1).filter(isAboutHere).slice(-STEPS_BACK).reverse(),
  };
}

function sourcesOf(moment: Moment, heading: Phrase | undefined): Source[] {
  const { turn, editedAt, statement, plan, proposal, request, steps, tasks } = moment;
  const said = (remarks: RemarkRow[]) => remarks.flatMap(({ text }) => turn.phrasesOf(text));
  const now = editedAt === undefined ? undefined : currentAt(moment, editedAt);
  // A subagent's brief goes on to say how to work.
  const named = (now?.tasks ?? tasks).flatMap(({ text }) => turn.phrasesOf(text).slice(0, 1));
  return [
    ["step", 1.3, () => (now ? [] : turn.phrasesOf(turn.commits[0]?.subject ?? ""))],
    ["proposal", 1.2, () => proposal?.phrases],
    ["step", now?.isTaskStale ? -2 : 1.2, () => named],
    ["prompt", now && statement?.isExtract && !statement.isClear ? 0.2 : 1, () => statement && [statement]],
    ["plan", 0.8, () => plan && heading && [heading, ...turn.phrasesOf(plan.remark.text).slice(1, 4)]],
    ["step", 0.6, () => said(now?.steps ?? steps)],
    ["request", 0.2, () => [request?.()?.statement ?? []].flat().filter(({ isExtract }) => !isExtract)],
    ["step", 0, () => said(now?.earlierSteps ?? [])],
    ["proposal", -0.7, () => proposal?.details],
    ["step", -0.3, () => turn.phrasesOf(turn.prompt.reply ?? "")],
  ];
}
