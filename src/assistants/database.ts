/** Reading another program's SQLite database. It may hold credentials too, so a query names its tables and keys. */
import { Failure, messageOf } from "../system/failure.ts";

export type Query = <Row>(sql: string, ...values: (string | number)[]) => Row[];

/** The file is open, read-only, only while `read` runs. `owner` is the program that writes it. */
export function readDatabase<Result>(file: string, owner: string, read: (query: Query) => Result): Result {
  try {
    // `read` loads this file too, and has no other use for SQLite.
    const { Database }: typeof import("bun:sqlite") = require("bun:sqlite");
    using database = new Database(file, { readonly: true });
    return read((sql, ...values) => database.query(sql).all(...values) as never);
  } catch (cause) {
    throw new Failure(`${file} cannot be read as a database of ${owner} (${messageOf(cause)})`, { cause });
  }
}
