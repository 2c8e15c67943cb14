/** The only code that adds to the core tables, for hooks and transcripts alike. It redacts what it writes. */
import type { Assistant } from "../model/assistant.ts";
import type { Call, Edit, ShellWrite } from "../model/call.ts";
import type { Redact } from "../redact/redact.ts";
import { sidesOf } from "../text/hunks.ts";
import type { Evidence, Origin, SessionRow } from "./rows.ts";
import type { Store } from "./store.ts";

/** Past this many characters, the text of an edit is not kept: the file counts as changed, but no line is credited. */
export const MAX_EDIT_CHARACTERS = 2 << 20;

/** A prompt, reply or command is cut here, after redaction. */
const MAX_TEXT_CHARACTERS = 1 << 20;
const MAX_TARGET_CHARACTERS = 8 << 10;

export interface NewSession {
  key: string;
  assistant: Assistant;
  origin: Origin;
  cwd: string;
  at: number;
  transcriptPath?: string;
  model?: string;
}

/** Adds a session, or widens the time that a known one covers. */
export function touchSession(store: Store, session: NewSession): SessionRow {
  const { key, assistant, origin, cwd, at, transcriptPath, model } = session;
  return store.get<SessionRow>(
    `INSERT INTO sessions (key, assistant, origin, cwd, started_at, active_at, transcript_path, model)
     VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7)
     ON CONFLICT (key) DO UPDATE SET started_at = min(started_at, ?5), active_at = max(active_at, ?5),
       transcript_path = coalesce(?6, transcript_path), model = coalesce(?7, model)
     RETURNING *`,
    ...[key, assistant, origin, cwd, at, transcriptPath, model],
  ) as SessionRow;
}

/** Notes that a session worked in a checkout. True the first time. */
export function addVisit(store: Store, sessionId: number, checkoutId: number, at: number, branch?: string): boolean {
  const values = [sessionId, checkoutId, at, branch];
  const update = `UPDATE visits SET active_at = max(active_at, ?3), branch = coalesce(?4, branch)
    WHERE session_id = ?1 AND checkout_id = ?2`;
  if (store.run(update, ...values)) return false;
  store.run("INSERT INTO visits (session_id, checkout_id, active_at, branch) VALUES (?, ?, ?, ?)", ...values);
  return true;
}

export interface NewPrompt {
  sessionId: number;
  at: number;
  text: string;
  reply?: string;
  turnKey?: string;
  model?: string;
}

/** A prompt or reply as the store keeps it. */
export const storedText = (redact: Redact, text: string, max = MAX_TEXT_CHARACTERS): string =>
  redact(text).slice(0, max).toWellFormed();

export function addPrompt(store: Store, redact: Redact, prompt: NewPrompt): number {
  const { sessionId, turnKey, at, text, reply, model } = prompt;
  return store.insert(
    "INSERT INTO prompts (session_id, turn_key, at, text, reply, model) VALUES (?, ?, ?, ?, ?, ?)",
    ...[sessionId, turnKey, at, storedText(redact, text), reply && storedText(redact, reply), model],
  );
}

export function setReply(store: Store, redact: Redact, promptId: number, reply: string): void {
  store.run("UPDATE prompts SET reply = ? WHERE id = ?", storedText(redact, reply), promptId);
}

/** Makes a prompt wait for a commit in a checkout. */
export function addPending(store: Store, checkoutId: number | undefined, promptId: number | undefined): void {
  if (checkoutId === undefined || promptId === undefined) return;
  store.run("INSERT OR IGNORE INTO pending (checkout_id, prompt_id) VALUES (?, ?)", checkoutId, promptId);
}

/** Whose work something is, and when it was done. */
export interface Work {
  sessionId: number;
  promptId?: number;
  at: number;
}

/** What a hook knows of a call, and a transcript does not. `writes` are redacted already. */
interface CallDetails {
  key?: string;
  startedAt?: number;
  timed?: boolean;
  writes?: ShellWrite[];
  commits?: boolean;
}

/** Most commands that are imported need no parsing. */
function runsCommit({ kind, target }: Call): boolean {
  if (kind !== "shell" || !target?.includes("commit")) return false;
  const { readCommand }: typeof import("../shell/read-command.ts") = require("../shell/read-command.ts");
  return readCommand(target).commits;
}

export function addCall(store: Store, redact: Redact, work: Work & CallDetails, call: Call): void {
  const target = call.target && storedText(redact, call.target, MAX_TARGET_CHARACTERS);
  store.run(
    `INSERT INTO calls (session_id, prompt_id, key, started_at, at, tool, kind, target, failed, timed, writes, commits)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[
      work.sessionId,
      work.promptId,
      work.key,
      work.startedAt ?? work.at,
      work.at,
      call.tool,
      call.kind,
      target,
      call.failed,
      work.timed ?? false,
      work.writes?.length ? JSON.stringify(work.writes) : null,
      work.commits ?? runsCommit(call),
    ],
  );
}

export interface EditPlace {
  /** Undefined outside any checkout; the edit's paths are then absolute, and otherwise relative to it. */
  checkoutId?: number;
  evidence: Evidence;
  open: boolean;
  /** Set if a commit took the edit before we knew of it. */
  commitId?: string;
}

/** Stores an edit that `prepareEdit` has returned. An open one takes its prompt with it into the file's checkout. */
export function addEdit(store: Store, work: Work & EditPlace, edit: PreparedEdit): void {
  store.run(
    `INSERT INTO edits (session_id, prompt_id, checkout_id, path, at, type, evidence, open, commit_id, from_path, before, after)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[work.sessionId, work.promptId, work.checkoutId, edit.path, work.at, edit.type, work.evidence, work.open],
    ...[work.commitId, edit.from, edit.before, edit.after],
  );
  if (work.open) addPending(store, work.checkoutId, work.promptId);
}

export type PreparedEdit = Edit & { redacted: true };

/** Redacts an edit, and reduces a rewrite of a known file to its hunks. It can be slow: call it outside a transaction. */
export function prepareEdit(redact: Redact, edit: Edit): PreparedEdit[] {
  const { type, path, from } = edit;
  if (Math.max(edit.before?.length ?? 0, edit.after?.length ?? 0) > MAX_EDIT_CHARACTERS) {
    return [{ type, path, from, redacted: true }];
  }
  // Redacting comes first, since a hunk may hold only the middle of a private key.
  const before = edit.before && redact(edit.before).toWellFormed();
  const after = edit.after && redact(edit.after).toWellFormed();
  if (type !== "write" || !before || after === undefined) return [{ type, path, from, before, after, redacted: true }];
  return Bun.diff
    .hunks(before, after, { context: 3, stripTrailingCr: true })
    .map((hunk) => ({ type: "replace", path, ...sidesOf(hunk.lines), redacted: true }));
}
