/** Reads from the store the turns that an intent may draw on, each once. */
import type { CallRow, EditRow, PromptRow, RemarkRow } from "../../store/rows.ts";
import type { Store } from "../../store/store.ts";
import { type Phrase, phrasesOf } from "./phrases.ts";

const EDIT_CHARACTERS = 4000;
/** A turn as a whole is known by its paths, and by the start of this many of its edits, evenly spread. */
const SAMPLED_EDITS = 12;
const TURN_CHARACTERS = 30_000;

type Edit = Pick<EditRow, "id" | "at" | "path">;

function subjectIn(command: string | null): string {
  const [, inDocument, quoted] =
    command?.match(/\bcommit .*?(?:<<.*\n(.+)|-\w*m ["'](?!\$\()([^"\n]+?)(?:["'](?: |$)|\n))/) ?? [];
  return inDocument ?? quoted ?? "";
}

/** The assistant's first commit among the calls soon after a turn, unless the person has committed the turn by then. */
const LATER_COMMIT = `SELECT prompt_id AS promptId, target,
    NOT EXISTS (SELECT 1 FROM edits WHERE session_id = ?1 AND at > ?3 AND at < next.at) AS isNextWork
  FROM (SELECT id FROM calls WHERE session_id = ?1 AND at > ?3 ORDER BY at LIMIT 400) JOIN calls AS next USING (id)
  WHERE commits AND NOT failed AND prompt_id > ?2
    AND NOT EXISTS (SELECT 1 FROM carried WHERE prompt_id = ?2 AND at < next.started_at - 1000)
  ORDER BY at LIMIT 1`;

/** `isNextWork` is set if nothing else was edited before it. */
type LaterCommit = { promptId: number; target: string | null; isNextWork: 0 | 1 };

export class Turn {
  #later?: (LaterCommit & { subject: string })[];
  #remarks?: RemarkRow[];
  #joined?: PromptRow[];
  #edits?: Edit[];
  readonly #texts = new Map<number, string>();
  #work?: string;
  readonly #phrases = new Map<string, Phrase[]>();
  #subjects?: { at: number; text: string }[];

  constructor(
    private readonly store: Store,
    readonly prompt: PromptRow,
  ) {}

  /** Oldest first, as are the other lists. */
  get remarks(): RemarkRow[] {
    this.#remarks ??= this.store.all("SELECT * FROM remarks WHERE prompt_id = ? ORDER BY at", this.prompt.id);
    return this.#remarks;
  }

  /** What the person added while it ran. */
  get joined(): PromptRow[] {
    const { session_id, at } = this.prompt;
    this.#joined ??= this.store.all(
      `SELECT * FROM prompts WHERE session_id = ?1 AND at > ?2
         AND at < coalesce((SELECT min(at) FROM prompts WHERE session_id = ?1 AND at > ?2 AND joins IS NULL), 9e15) ORDER BY at`,
      ...[session_id, at],
    );
    return this.#joined;
  }

  get edits() {
    this.#edits ??= this.store.all("SELECT id, at, path FROM edits WHERE prompt_id = ? ORDER BY at", this.prompt.id);
    return this.#edits;
  }

  /** The path and the lines that changed, in lower case. Those around them may be about anything. */
  #textOf({ id, path }: Edit): string {
    return this.#texts.getOrInsertComputed(id, () => {
      const find = "SELECT substr(after, 1, ?2) AS after, substr(before, 1, ?2) AS before FROM edits WHERE id = ?1";
      const { before, after } = this.store.get<EditRow>(find, id, EDIT_CHARACTERS) ?? {};
      const linesOf = (text?: string | null) => new Set(text?.split("\n"));
      const changed = before ? [...linesOf(after).symmetricDifference(linesOf(before))].join("\n") : after;
      return `${path} ${changed ?? ""}`.toLowerCase();
    });
  }

  /** The first lines of the commit messages that the assistant wrote. */
  get subjects() {
    const find = "SELECT at, target FROM calls WHERE prompt_id = ? AND commits AND NOT failed ORDER BY at";
    this.#subjects ??= this.store
      .all<CallRow>(find, this.prompt.id)
      .map(({ at, target }) => ({ at, text: subjectIn(target) }));
    return this.#subjects;
  }

  /** The commit that a later turn made of its work, as when the person says "commit this". */
  get laterCommit() {
    const { session_id, id, at } = this.prompt;
    this.#later ??= this.store
      .all<LaterCommit>(LATER_COMMIT, session_id, id, this.edits.at(-1)?.at ?? at)
      .map((commit) => ({ ...commit, subject: subjectIn(commit.target) }));
    return this.#later[0];
  }

  /** Many of its edits look at the same words. */
  phrasesOf(text: string): Phrase[] {
    return this.#phrases.getOrInsertComputed(text, phrasesOf);
  }

  /** The paths that it edited from one time to another. */
  pathsBetween(from: number, to: number): Set<string> {
    return new Set(this.edits.filter(({ at }) => at >= from && at <= to).map(({ path }) => path));
  }

  /** The paths and text, in lower case, of the edits that it made at a time, or else of them all. */
  work(at?: number): string {
    const own = this.edits.filter((edit) => edit.at === at).map((edit) => this.#textOf(edit));
    if (own.length > 0) return own.join("\n");
    const stride = Math.ceil(this.edits.length / SAMPLED_EDITS);
    const share = (TURN_CHARACTERS * stride) / this.edits.length;
    this.#work ??= this.edits
      .map((edit, index) => (index % stride ? edit.path.toLowerCase() : this.#textOf(edit).slice(0, share)))
      .join("\n");
    return this.#work;
  }
}

/** A prompt is not taken to answer what was said more turns back than this. */
const TURNS_BACK = 6;

export class Turns {
  readonly #byId = new Map<number, Turn | undefined>();

  constructor(private readonly store: Store) {}

  of(promptId: number): Turn | undefined {
    return this.#byId.getOrInsertComputed(promptId, () => {
      const prompt = this.store.get<PromptRow>("SELECT * FROM prompts WHERE id = ?", promptId);
      return prompt && new Turn(this.store, prompt);
    });
  }

  /** The few before a turn, latest first: in its session, and then in the one that that continues. */
  before({ prompt: { session_id, at } }: Turn): Turn[] {
    const ids = this.store.column<number>(
      `SELECT id FROM prompts WHERE at < ?2 AND joins IS NULL AND session_id IN (
         ?1, (SELECT id FROM sessions WHERE key = (SELECT continues FROM sessions WHERE id = ?1)))
       ORDER BY session_id = ?1 DESC, at DESC LIMIT ${TURNS_BACK}`,
      ...[session_id, at],
    );
    return ids.flatMap((id) => this.of(id) ?? []);
  }
}
