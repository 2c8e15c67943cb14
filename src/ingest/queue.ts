/** The parts that have been saved for sending. */
import { dropJobs, enqueue } from "../runtime/queue.ts";
import type { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { log } from "../system/log.ts";
import type { Content, Heading } from "./parts.ts";

/** A row of `ingest_parts`, without the two large columns. */
export interface PartRow {
  id: number;
  session_id: number;
  destination: string;
  number: string;
  state: "waiting" | "sent" | "refused" | "exhausted";
  attempts: number;
  due_at: number;
  throttled: 0 | 1;
  reprocess: 0 | 1;
  trouble: string | null;
}

const COLUMNS = "id, session_id, destination, number, state, attempts, due_at, throttled, reprocess, trouble";

/** In the order of their conversations. */
export function unsentParts(store: Store, sessionId?: number): PartRow[] {
  const rows = store.all<PartRow>(
    `SELECT ${COLUMNS} FROM ingest_parts WHERE state != 'sent' AND session_id = coalesce(?, session_id)`,
    sessionId,
  );
  const order = ({ number }: PartRow) => number.replace(/\d+/g, (digits) => digits.padStart(8, "0"));
  return rows.sort((a, b) => a.session_id - b.session_id || (order(a) < order(b) ? -1 : 1));
}

/** Undefined if the part has been sent or forgotten meanwhile. */
export function contentOf(store: Store, { id }: PartRow): Content | undefined {
  const [json] = store.column<string | null>("SELECT content FROM ingest_parts WHERE id = ?", id);
  return json ? JSON.parse(json) : undefined;
}

export function queuedSoFar(store: Store, sessionId: number, destination: string) {
  const rows = store.all<{ number: string; digests: string }>(
    "SELECT number, digests FROM ingest_parts WHERE session_id = ? AND destination = ?",
    ...[sessionId, destination],
  );
  return {
    digests: new Set<string>(rows.flatMap((row) => JSON.parse(row.digests))),
    lastNumber: rows.reduce((last, row) => Math.max(last, Number.parseInt(row.number, 10)), 0),
  };
}

export type NewPart = { number: string; content: Content };

export function saveParts(store: Store, sessionId: number, destination: string, parts: NewPart[]): PartRow[] {
  const insert = `INSERT INTO ingest_parts (session_id, destination, number, digests, content) VALUES (?, ?, ?, ?, ?)
    RETURNING ${COLUMNS}`;
  return store.transaction(() => {
    enqueue(store, "ingest-send", {});
    return parts.map(({ number, content }) => {
      const digests = JSON.stringify(content.turns.flat().flatMap((passage) => passage.digests));
      return store.get(insert, sessionId, destination, number, digests, JSON.stringify(content)) as PartRow;
    });
  });
}

export function updatePart(store: Store, part: PartRow): void {
  store.run(
    `UPDATE ingest_parts SET state = ?2, attempts = ?3, due_at = ?4, throttled = ?5, reprocess = ?6, trouble = ?7,
       content = iif(?2 = 'sent', NULL, content) WHERE id = ?1`,
    ...[part.id, part.state, part.attempts, part.due_at, part.throttled, part.reprocess, part.trouble],
  );
}

/** Gives up on the parts that have not been sent, of one session or of all. Returns how many there were. */
export function discardUnsent(store: Store, sessionId?: number): number {
  const ofSession = "session_id = coalesce(?, session_id)";
  dropJobs(store, "ingest", sessionId);
  const count = store.run(`DELETE FROM ingest_parts WHERE state != 'sent' AND ${ofSession}`, sessionId);
  if (count) enqueue(store, "ingest-send", {});
  return count;
}

/** For after a prompt is forgotten: the session's unsent parts are dropped, and made again from what is left. */
export function requeueUnsent(store: Store, sessionId: number): void {
  if (unsentParts(store, sessionId).length === 0) return;
  discardUnsent(store, sessionId);
  enqueue(store, "ingest", { session: sessionId });
}

export function logOutcome(context: Context, { session, project, turns }: Heading, disposition: string): void {
  const level = disposition.startsWith("error") ? "error" : "info";
  log(context, level, "ingest", `session=${session} project=${project} turns=${turns} disposition=${disposition}`);
}
