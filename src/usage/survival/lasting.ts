/** Keeps what became of each repository's lines, for as long as nothing that it follows from has changed. */
import type { NotesWorkspace } from "../../attribution/notes-workspace.ts";
import type { Tally } from "../../attribution/queries/share.ts";
import type { Store } from "../../store/store.ts";
import type { OnProgress } from "./commit-changes.ts";
import { type Lasting, NOTHING_FOLLOWED } from "./fates.ts";

interface Row {
  tally_inputs: string | null;
  revision: number;
  followed_inputs: string | null;
  written_revision: number | null;
  /** The JSON of a `Followed`, and of a list of `Written`. Null if it has never been worked out. */
  followed: string | null;
  written: string | null;
}

const rowOf = (store: Store, repository: string) =>
  store.get<Row>(
    `SELECT tally_inputs, revision, followed_inputs, written_revision, followed, written
     FROM repositories JOIN writing LEFT JOIN survival ON repository_id = id WHERE path = ?`,
    repository,
  );

const parsed = (row: Row | undefined): Lasting | undefined =>
  row?.followed && row.written ? { ...JSON.parse(row.followed), written: JSON.parse(row.written) } : undefined;

/** As it was last worked out, if it ever was. */
export const storedLasting = (store: Store, repository: string): Lasting | undefined =>
  parsed(rowOf(store, repository));

/** `tally` must be current, since lines follow from just what it does. */
export async function currentLasting(workspace: NotesWorkspace, { since }: Tally, onProgress?: OnProgress) {
  const { store, checkout, notebook, unreadable } = workspace;
  const row = rowOf(store, checkout.commonDir);
  const inputs = row?.tally_inputs ?? null;
  const known = inputs !== null && row?.followed_inputs === inputs ? parsed(row) : undefined;
  if (known && row?.written_revision === row?.revision) return known;

  const [{ follow }, { countWritten }] = await Promise.all([import("./follow.ts"), import("./written.ts")]);
  const recall = ({ written: _, ...followed }: Lasting) => {
    const [text] = store.column<string>("SELECT credited FROM survival WHERE repository_id = ?", notebook.repositoryId);
    return { followed, credited: new Map<string, number>(JSON.parse(text ?? "[]")) };
  };
  const nothing = { followed: NOTHING_FOLLOWED, credited: new Map<string, number>() };
  const { followed, credited } = known
    ? recall(known)
    : since === null
      ? nothing
      : await follow(workspace, since, onProgress);
  const written = countWritten(workspace, credited);
  // What could not be read is tried again next time.
  store.run(
    "REPLACE INTO survival VALUES (?, ?, ?, ?, ?, ?)",
    ...[notebook.repositoryId, unreadable.size ? null : inputs, JSON.stringify(followed)],
    ...[row?.revision, JSON.stringify(written), JSON.stringify([...credited])],
  );
  return { ...followed, written };
}
