/** A session's turns: from its transcript while that exists, and otherwise from the store. */
import { resolve } from "node:path";
import { knownPrompts } from "../conversation/known-prompts.ts";
import type { Edit } from "../model/call.ts";
import type { Redact } from "../redact/redact.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { callsOf } from "../store/calls.ts";
import { editsOf } from "../store/edits.ts";
import { forgottenOf } from "../store/forgotten.ts";
import { promptsOf } from "../store/prompts.ts";
import type { CallRow, EditRow, PromptRow, SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { counted } from "../text/format.ts";
import { withoutBase64 } from "../transcript/base64.ts";
import type { Transcript } from "../transcript/open.ts";
import { type Entry, Selected } from "../transcript/select.ts";
import type { Step, Turn } from "./report.ts";

/** Of a tool's input or output. A page with every file that was read would be too large to open. */
const KEPT_CHARACTERS = 4000;

const NO_TRANSCRIPT = "The transcript is gone, so tool output and all but each turn's last reply are missing.";

export interface Source {
  session?: SessionRow;
  transcript?: Transcript;
  /** Paths within it are shown relative to it. */
  root: string;
  redact: Redact;
}

export type RecordedTurn = Turn & { row?: PromptRow };

/** Names a file as a report does. */
export function pathNamer(root: string): (absolute: string) => string {
  const names = new Map<string, string>();
  return (absolute) =>
    names.getOrInsertComputed(absolute, (path) => pathWithin(root, path) ?? pathWithin(root, realPath(path)) ?? path);
}

/** A session's edits, with their paths named as a report does. */
export function namedEdits(store: Store, session: SessionRow, root: string): EditRow[] {
  const roots = new Map(
    store.all<{ id: number; root: string }>("SELECT id, root FROM checkouts").map((row) => [row.id, row.root]),
  );
  const name = pathNamer(root);
  return editsOf(store, session.id).map((edit) => {
    const named = (path: string) => name(resolve(roots.get(edit.checkout_id ?? 0) ?? "/", path));
    return { ...edit, path: named(edit.path), from_path: edit.from_path && named(edit.from_path) };
  });
}

export async function readTurns(
  runtime: Runtime,
  source: Source,
): Promise<{ turns: RecordedTurn[]; caveats: string[] }> {
  const { store } = runtime;
  const { session, transcript, root } = source;
  const edits = session ? namedEdits(store, session, root) : [];
  const { turns = [], caveats = [] } = transcript ? await fromTranscript(runtime, transcript, source) : {};
  if (session) {
    const stored = fromStore(store, session, edits, source);
    // A transcript that was cut short or rewritten lacks turns that the hooks saw.
    const shown = new Set(turns.map(({ row }) => row?.id));
    const missing = turns.length > 0 ? stored.filter(({ row }) => row && !shown.has(row.id)) : stored;
    if (!transcript && session.assistant !== "generic") caveats.push(NO_TRANSCRIPT);
    for (const turn of missing) turns.splice(turns.findLastIndex(({ at = 0 }) => at <= (turn.at ?? 0)) + 1, 0, turn);
  }
  // Only the store knows what shell commands changed.
  const byPrompt = Map.groupBy(edits, (edit) => edit.prompt_id);
  for (const { row, paths } of turns) for (const { path } of (row && byPrompt.get(row.id)) ?? []) paths.add(path);
  return { turns, caveats };
}

async function fromTranscript({ context, store }: Runtime, transcript: Transcript, { session, root, redact }: Source) {
  const selected = new Selected(context, transcript, {
    user: true,
    assistant: true,
    tools: true,
    subagents: true,
    rewound: true,
    edits: true,
  });
  const toStep = stepMaker(transcript.cwd ?? root, root, redact);
  const entries = new Map<
    string,
    { entry: Pick<Entry, "at" | "rewound" | "queued">; step?: Step; text?: string; turnKey?: string }
  >();
  for await (const batch of selected) {
    for (const item of batch) {
      const entry = { at: item.at, rewound: item.rewound, queued: item.queued };
      const isTyped = item.type === "prompt" && (!item.subagent || transcript.subagentOf);
      entries.set(
        item.id,
        isTyped ? { entry, text: redact(item.text), turnKey: item.turnKey } : { entry, step: toStep(item) },
      );
    }
  }

  const recognise = knownPrompts(
    session ? promptsOf(store, session.id) : [],
    forgottenOf(store, transcript.sessionKey),
  );
  const turns: RecordedTurn[] = [];
  let turn: RecordedTurn | undefined;
  for (const { entry, step, text, turnKey } of entries.values()) {
    if (text !== undefined || !turn) {
      const known = recognise({ ...entry, text: text ?? "", turnKey });
      turn = { prompt: text, at: entry.at, rewound: entry.rewound, steps: [], paths: new Set() };
      if (known !== "forgotten") turns.push(Object.assign(turn, { row: known }));
    }
    if (step) turn.steps.push(step);
    if (step?.type === "call") for (const { path } of step.edits) turn.paths.add(path);
  }
  const skipped = selected.readings.reduce(
    (sum, { reading }) => sum + reading.damage.badLines + reading.damage.longLines,
    0,
  );
  return { turns, caveats: skipped ? [`${counted(skipped, "line")} of the transcript could not be read.`] : [] };
}

function stepMaker(cwd: string, root: string, redact: Redact): (item: Entry) => Step {
  const name = pathNamer(root);
  // Redacting comes first, since a secret that has been cut is no longer recognised.
  const shorten = (whole: string) => {
    const text = redact(withoutBase64(whole));
    if (text.length <= KEPT_CHARACTERS) return text;
    const gap = `\n… ${counted(text.length - KEPT_CHARACTERS, "character")} left out …\n`;
    return text.slice(0, KEPT_CHARACTERS / 2) + gap + text.slice(-KEPT_CHARACTERS / 2);
  };
  return (item) => {
    const subagent = !!item.subagent;
    if (item.type !== "call")
      return { type: item.type === "thinking" ? "thinking" : "reply", text: redact(item.text), subagent };
    const { tool, kind, target, failed } = item.call;
    const place = (path: string) => redact(name(resolve(item.cwd ?? cwd, path)));
    const edits = item.call.edits.map(({ type, path, from, before, after }) => ({
      type,
      path: place(path),
      from: from && place(from),
      before: before && redact(before),
      after: after && redact(after),
    }));
    const isSaid = edits.length > 0 || (target && (kind === "shell" || kind === "read"));
    return {
      type: "call",
      subagent,
      tool: redact(tool),
      kind,
      failed,
      edits,
      target: target && (kind === "edit" || kind === "read" ? place(target) : shorten(target)),
      input: isSaid ? undefined : shorten(describeInput(item.input)),
      output: edits.length > 0 ? undefined : item.output && shorten(item.output),
    };
  };
}

/** Strings stay as they were typed: with JSON's escapes in it, a secret would not be recognised. */
function describeInput(input: unknown, indent = ""): string {
  if (typeof input !== "object" || input === null) return String(input ?? "");
  if (indent.length > 20) return "…";
  const lines = Object.entries(input).map(
    ([key, value]) =>
      `${indent}${key}:${typeof value === "object" && value ? "\n" : " "}${describeInput(value, `${indent}  `)}`,
  );
  return lines.join("\n");
}

function fromStore(store: Store, session: SessionRow, edits: EditRow[], { root, redact }: Source): RecordedTurn[] {
  const name = pathNamer(root);
  const calls = Map.groupBy(callsOf(store, session.id), (call) => call.prompt_id);
  const editsByPrompt = Map.groupBy(edits, (edit) => edit.prompt_id);
  // The text is redacted again, for patterns that were added after it was stored.
  const toEdit = ({ type, path, from_path, before, after }: EditRow): Edit => ({
    type,
    path,
    from: from_path ?? undefined,
    before: before === null ? undefined : redact(before),
    after: after === null ? undefined : redact(after),
  });
  const turnOf = (row?: PromptRow): RecordedTurn => {
    // An edit bears the time of the call that made it.
    const byTime = Map.groupBy(editsByPrompt.get(row?.id ?? null) ?? [], ({ at }) => at);
    const toStep = ({ tool, kind, target, failed, at }: CallRow): Step => {
      const own = kind === "edit" && !failed ? (byTime.get(at) ?? []) : [];
      if (own.length > 0) byTime.delete(at);
      const shown = target && redact(kind === "edit" || kind === "read" ? name(target) : target);
      return { type: "call", tool, kind, target: shown ?? undefined, failed: !!failed, edits: own.map(toEdit) };
    };
    const steps = (calls.get(row?.id ?? null) ?? []).map(toStep);
    for (const [path, own] of Map.groupBy([...byTime.values()].flat(), (edit) => edit.path)) {
      steps.push({ type: "call", tool: "Changed", kind: "edit", target: path, failed: false, edits: own.map(toEdit) });
    }
    if (row?.reply) steps.push({ type: "reply", text: redact(row.reply) });
    return { row, prompt: row && redact(row.text), at: row?.at ?? session.started_at, steps, paths: new Set() };
  };
  const opening = turnOf();
  return [...(opening.steps.length > 0 ? [opening] : []), ...promptsOf(store, session.id).map(turnOf)];
}
