/** A session's turns as a report shows them. */

import { resolve } from "node:path";
import { type Conversation, readConversation } from "../conversation/read-conversation.ts";
import type { Edit } from "../model/call.ts";
import type { Redact } from "../redact/redact.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { callsOf } from "../store/calls.ts";
import { editsOf } from "../store/edits.ts";
import type { CallRow, EditRow, PromptRow, SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { counted } from "../text/format.ts";
import { mapSides } from "../text/hunks.ts";
import { withoutBase64 } from "../transcript/base64.ts";
import type { Entry } from "../transcript/select.ts";
import type { Step, Turn } from "./report.ts";

/** Of a tool's input or output. A page with every file that was read would be too large to open. */
const KEPT_CHARACTERS = 4000;

const NO_TRANSCRIPT = "The transcript is gone, so tool output and all but each turn's last reply are missing.";

export interface ReportedSession extends Conversation {
  /** Paths within it are shown relative to it. */
  root: string;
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

export const editsIn = (steps: Step[]): Edit[] => steps.flatMap((step) => (step.type === "call" ? step.edits : []));

export async function readTurns(runtime: Runtime, reported: ReportedSession) {
  const { session, transcript, root, redact } = reported;
  const toStep = stepMaker(transcript?.cwd ?? root, root, redact);
  const read = await readConversation(runtime, reported, toStep, { tools: true, subagents: true, edits: true });
  const edits = Map.groupBy(session ? namedEdits(runtime.store, session, root) : [], (edit) => edit.prompt_id);
  const storedSteps = storedStepMaker(session ? callsOf(runtime.store, session.id) : [], edits, reported);
  const opening = read.turns.some(({ steps }) => steps) ? [] : storedSteps();
  if (opening.length > 0) read.turns.unshift({ at: session?.started_at, steps: opening });

  const turns = read.turns.map(({ at, row, prompt, rewound, steps = storedSteps(row) }): RecordedTurn => {
    const text = (prompt ?? row)?.text;
    // Only the store knows what shell commands changed.
    const changed = [...editsIn(steps), ...((row && edits.get(row.id)) ?? [])];
    return { row, at, rewound, steps, prompt: text && redact(text), paths: new Set(changed.map(({ path }) => path)) };
  });
  const caveats = read.skippedLines
    ? [`${counted(read.skippedLines, "line")} of the transcript could not be read.`]
    : [];
  if (!transcript && session?.assistant !== "generic") caveats.push(NO_TRANSCRIPT);
  return { turns, caveats };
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
    const shownPath = (path: string) => redact(name(resolve(item.cwd ?? cwd, path)));
    const edits = item.call.edits.map((edit) =>
      mapSides({ ...edit, path: shownPath(edit.path), from: edit.from && shownPath(edit.from) }, redact),
    );
    const isSaid = edits.length > 0 || (target && (kind === "shell" || kind === "read"));
    return {
      type: "call",
      subagent,
      tool: redact(tool),
      kind,
      failed,
      edits,
      target: target && (kind === "edit" || kind === "read" ? shownPath(target) : shorten(target)),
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

/** Makes the steps of a turn that no transcript has or, given no row, of the work before the first prompt. */
function storedStepMaker(
  allCalls: CallRow[],
  editsByPrompt: Map<number | null, EditRow[]>,
  { root, redact }: ReportedSession,
) {
  const name = pathNamer(root);
  const calls = Map.groupBy(allCalls, (call) => call.prompt_id);
  // The text is redacted again, for patterns that were added after it was stored.
  const toEdit = ({ type, path, from_path, before, after }: EditRow): Edit =>
    mapSides(
      { type, path, from: from_path ?? undefined, before: before ?? undefined, after: after ?? undefined },
      redact,
    );
  return (row?: PromptRow): Step[] => {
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
    return steps;
  };
}
