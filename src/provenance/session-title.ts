import type { Intents } from "../conversation/intents.ts";
import { MAX_TITLE_CHARACTERS, type Title } from "../model/intent.ts";
import type { SessionRow } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { excerpt } from "../text/inert.ts";

/** Of a session that edited nothing, so many prompts are tried for one that says what it is about. */
const OPENING_PROMPTS = 5;

/** The assistant's own name for a session, or else the title of the turn that made most of its edits. */
export function sessionTitle(
  store: Store,
  intents: Intents,
  session: SessionRow,
): { title: string | null; title_source: Title["source"] | "session" | null } {
  if (session.title) return { title: excerpt(session.title, MAX_TITLE_CHARACTERS), title_source: "session" };
  const [busiest] = store.column<number>(
    `SELECT prompt_id FROM edits WHERE session_id = ? AND prompt_id IS NOT NULL
     GROUP BY prompt_id ORDER BY count(*) DESC, prompt_id LIMIT 1`,
    session.id,
  );
  const opening = "SELECT id FROM prompts WHERE session_id = ? ORDER BY at, id LIMIT ?";
  const ids = [...(busiest ? [busiest] : []), ...store.column<number>(opening, session.id, OPENING_PROMPTS)];
  const isTelling = (id: number) => {
    const intent = intents.of(id);
    return intent && !(intent.isBare && intent.source === "prompt");
  };
  const id = ids.find(isTelling) ?? ids[0];
  const intent = id === undefined ? undefined : intents.of(id);
  return { title: intent?.title ?? null, title_source: intent?.source ?? null };
}
