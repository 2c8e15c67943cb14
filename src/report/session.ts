import { basename, join } from "node:path";
import type { Transcript } from "../assistants/history.ts";
import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { Intents } from "../conversation/intents.ts";
import type { Conversation } from "../conversation/read-conversation.ts";
import { transcriptOf } from "../conversation/session-transcript.ts";
import { findCheckout } from "../git/checkout.ts";
import { classifyAll } from "../impact/classify.ts";
import type { FileDiff } from "../model/change.ts";
import { diffsFromEdits, sessionDiffs } from "../provenance/session-diffs.ts";
import { type Runtime, sessionConfig } from "../runtime/runtime.ts";
import { checkoutOnDisk, visitedCheckouts } from "../store/checkouts.ts";
import { sessionByKey } from "../store/find-sessions.ts";
import type { SessionRow } from "../store/rows.ts";
import { duration, localTime, MINUTE } from "../text/format.ts";
import { mapSides } from "../text/hunks.ts";
import { excerpt } from "../text/inert.ts";
import { transcriptRedactor } from "../transcript/extract.ts";
import type { Report, Turn } from "./report.ts";
import { editsIn, namedEdits, pathNamer, readTurns } from "./turns.ts";

export interface ReportedSession extends Conversation {
  /** Paths within it are shown relative to it. */
  root: string;
}

/** What the store has of a session, without looking for its transcript. */
export const storedSession = ({ context }: Runtime, config: Config, session: SessionRow): ReportedSession => ({
  session,
  redact: redactorFor(config, sessionConfig(context, session)),
  root: rootOf(session.cwd),
});

const rootOf = (cwd: string): string => findCheckout(cwd)?.root ?? cwd;

/** Finds the other half of a session or a transcript. Either may be all that there is. */
export async function reportedSession(
  runtime: Runtime,
  config: Config,
  given: SessionRow | Transcript,
): Promise<ReportedSession> {
  const { context, store } = runtime;
  const session = "key" in given ? given : sessionByKey(store, given.sessionKey);
  const transcript = "key" in given ? await transcriptOf(context, given) : given;
  if (session) return { ...storedSession(runtime, config, session), transcript };
  const cwd = transcript?.cwd ?? context.cwd;
  return { transcript, redact: transcriptRedactor(context, config, { cwd }), root: rootOf(cwd) };
}

export async function sessionReport(runtime: Runtime, config: Config, reported: ReportedSession): Promise<Report> {
  const { session, transcript, root, redact } = reported;
  const { turns, caveats } = await readTurns(runtime, reported);
  const intents = new Intents(runtime.store);
  for (const turn of turns) {
    const intent = turn.row && intents.of(turn.row.id);
    if (intent) turn.intent = { title: redact(intent.title), source: intent.source };
  }
  const recorded = session ? await recordedDiffs(runtime, session, reported) : undefined;
  const changes = classifyAll(recorded ?? diffsOfTurns(turns), config.settings);
  const name = redact(session?.key ?? transcript?.sessionKey ?? "");
  const times = [session?.started_at, ...turns.map(({ at }) => at), session?.active_at]
    .filter((at) => at !== undefined)
    .sort((a, b) => a - b);
  const [start, length] = [times[0], (times.at(-1) ?? 0) - (times[0] ?? 0)];
  const [branch] = runtime.store.column<string | null>(
    "SELECT branch FROM visits JOIN checkouts ON checkouts.id = checkout_id WHERE session_id = ? AND root = ?",
    session?.id,
    root,
  );
  const facts = [
    basename(root),
    branch ?? transcript?.branch,
    session?.assistant ?? transcript?.assistant,
    session?.model,
    start && localTime(start),
    length >= MINUTE && duration(length),
  ];
  const first = turns.find(({ prompt }) => prompt?.trim())?.prompt;
  return {
    name,
    title: first ? excerpt(first, 110) : `Session ${name}`,
    facts: facts.flatMap((fact) => (fact ? redact(fact) : [])),
    caveats,
    changes,
    turns,
  };
}

/** The net changes in every checkout that the session edited, or undefined if the store has no edit of it. */
async function recordedDiffs(runtime: Runtime, session: SessionRow, { root, redact }: ReportedSession) {
  const { store } = runtime;
  let edits = namedEdits(store, session, root);
  if (edits.length === 0) return undefined;
  const name = pathNamer(root);
  const lists: FileDiff[][] = [];
  for (const id of visitedCheckouts(store, session.id)) {
    const checkout = checkoutOnDisk(store, id);
    if (!checkout) continue;
    const shownPath = (path: string) => name(join(checkout.root, path));
    const diffs = await sessionDiffs(runtime, session, checkout);
    lists.push(diffs.map((diff) => ({ ...diff, path: shownPath(diff.path), from: diff.from && shownPath(diff.from) })));
    edits = edits.filter((edit) => edit.checkout_id !== id);
  }
  return [...lists.flat(), ...diffsFromEdits(edits)].map((diff) => mapSides(diff, redact));
}

const diffsOfTurns = (turns: Turn[]): FileDiff[] =>
  diffsFromEdits(
    turns
      .flatMap(({ rewound, steps }) => (rewound ? [] : editsIn(steps)))
      .map(({ from = null, before = null, after = null, ...edit }) => ({ ...edit, from_path: from, before, after })),
  );
