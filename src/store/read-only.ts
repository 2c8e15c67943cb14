/** Reads the store without writing a byte beside it, as a process in a sandbox must. */
import { constants, Database } from "bun:sqlite";
import { existsSync, statSync } from "node:fs";
import type { Context } from "../system/context.ts";
import { codeOf } from "../system/failure.ts";
import { Store, storePath } from "./store.ts";

const PATIENCE_MS = 1000;

/**
 * Runs `read` on the store's URI, again if need be. Undefined if there is no store. SQLite cannot open a store whose
 * log is absent without making one, unless it is told that the file never changes. So then we check that it has not.
 */
export function readUntouched<Result>(context: Context, read: (uri: string) => Result): Result | undefined {
  const path = storePath(context);
  const stamp = () => statSync(path, { bigint: true, throwIfNoEntry: false });
  for (const deadline = performance.now() + PATIENCE_MS; ; Bun.sleepSync(2)) {
    const before = stamp();
    if (!before?.size) return undefined;
    const hasLog = existsSync(`${path}-wal`);
    const isSound = () => hasLog || stamp()?.mtimeNs === before.mtimeNs;
    try {
      const result = read(`${Bun.pathToFileURL(path).href}?${hasLog ? "mode=ro" : "immutable=1"}`);
      if (isSound()) return result;
    } catch (error) {
      // A writer was opening or closing the log.
      const isPassing = !isSound() || /^SQLITE_(BUSY|CANTOPEN|READONLY|PROTOCOL)/.test(codeOf(error) ?? "");
      if (!isPassing || performance.now() > deadline) throw error;
    }
  }
}

const openUri = (uri: string) => new Database(uri, constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI);

/** An empty store in memory. Given a URI, the store itself is attached to it as `stored`. */
export function emptyCopy(context: Context, uri?: string): Store {
  const database = new Database(":memory:", constants.SQLITE_OPEN_READWRITE | constants.SQLITE_OPEN_URI);
  if (uri) {
    database.run("ATTACH ? AS stored", [uri]);
    // Its schema as it stands is made in a fraction of the time that the migrations take. An index makes its own tables.
    const schema = `SELECT sql FROM stored.sqlite_schema AS part WHERE name NOT GLOB 'sqlite_*' AND NOT EXISTS (
      SELECT 1 FROM stored.sqlite_schema WHERE sql GLOB 'CREATE VIRTUAL*' AND part.name GLOB name || '_*') ORDER BY rowid`;
    const [statements, version] = [schema, "PRAGMA stored.user_version"].map((sql) => database.query(sql).values());
    database.run([...(statements ?? []), `PRAGMA user_version = ${version}`].join(";\n"));
  }
  return new Store(context, 0, database);
}

/** For a few queries. */
export const queryUntouched = <Result>(context: Context, query: (store: Store) => Result): Result | undefined =>
  readUntouched(context, (uri) => {
    using store = new Store(context, 0, openUri(uri));
    return query(store);
  });

/** All of the store, in memory, where it can be brought up to date. */
export function wholeCopy(context: Context): Store {
  const bytes = readUntouched(context, (uri) => {
    using database = openUri(uri);
    // Unlike `serialize`, this says why a file cannot be read.
    database.run("BEGIN; SELECT count(*) FROM sqlite_schema");
    return database.serialize();
  });
  // These two bytes of the header say that the file has a log, which one in memory cannot.
  return bytes ? new Store(context, 0, Database.deserialize(bytes.fill(1, 18, 20))) : emptyCopy(context);
}
