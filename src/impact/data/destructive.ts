/** Changes to a schema that its existing clients, queries or documents do not survive. What only adds is none of them. */
import type { Verb } from "../finding.ts";
import type { Entries } from "./entries.ts";

/** The part of a migration that undoes it drops whatever the rest made. */
const UNDOING =
  /(?:\b(?:def|function|async|func|void) (?:self\.)?down(?:grade)?\b|\bdown *[:=(]|-- *(?:\+\w+ |migrate:)down\b|<rollback>)[\s\S]*/i;
const OPERATION =
  /\b(?:drop|remove|rename|delete)[_ ]?(?:column|table|field|model|reference)s?\b|\b(?:alter|change)_?column\b/gi;

export const forward = (path: string, text: string | null): string =>
  /[./_]down\.sql$/i.test(path) ? "" : (text ?? "").replace(UNDOING, "");

/** For a migration that is code. */
export const countDestructive = (text: string): number => text.match(OPERATION)?.length ?? 0;

/** A statement in lower case, with spaces between its tokens. */
export const isDestructiveSql = (statement: string): boolean =>
  /^(?:drop (?:materialized )?(?:table|view|type|schema|function|procedure|database)|truncate|rename)\b/.test(
    statement,
  ) ||
  (statement.startsWith("alter ") &&
    (/ (?:drop (?!constraint|index|default|not null|foreign|primary|key)|rename (?!constraint|index)|(?:modify|change) |set not null|alter (?:column )?\w+ (?:set data )?type )/.test(
      statement,
    ) ||
      (/ add (?!constraint).* not null/.test(statement) && !statement.includes(" default "))));

/** Whether a table's or a message's new fields serve whoever used the old ones. Each is a line of tokens. */
export function losesField(before: string[], after: string[], isInput: boolean): boolean {
  const bare = (line: string) => line.replace(/ \[ \w+ =.*| @.*| default .*|^optional /g, "");
  const [old, now] = [new Set(before.map(bare)), new Set(after.map(bare))];
  const withoutArguments = (line: string) => line.replace(/ \( \w+ :.*\)(?= :)/, "");
  const argumentsOf = (line: string) =>
    new Set(
      line
        .match(/\( (.*)\) :/)?.[1]
        ?.split(/(?=\b\w+ : )/)
        .map((each) => each.replace(/[ ,]+$/, "")),
    );
  const isRequired = (line: string) => line.endsWith("!");
  const serves = (was: string, is: string) =>
    withoutArguments(was) === withoutArguments(is) &&
    argumentsOf(was).isSubsetOf(argumentsOf(is)) &&
    !argumentsOf(is).difference(argumentsOf(was)).values().some(isRequired);
  const added = [...now.difference(old)];
  return (
    [...old.difference(now)].some(
      (was) => !/^(?:option|reserved|@)/.test(was) && !added.some((is) => serves(was, is)),
    ) || added.some((line) => line.startsWith("required ") || (isInput && isRequired(line)))
  );
}

const paths = new WeakMap<Entries, Set<string>>();

/** Whether a document has a key, with a value or with keys of its own. */
function isIn(entries: Entries, path: string): boolean {
  const starts = (key: string) => Array.from(`${key}>`.matchAll(/>/g), ({ index }) => key.slice(0, index));
  return paths.getOrInsertComputed(entries, () => new Set(entries.keys().flatMap(starts))).has(path);
}

/** For a key of an OpenAPI document or a JSON Schema. */
export function narrows([verb, key]: [Verb, string], before: Entries, after: Entries): boolean {
  const values = (entries: Entries) => new Set(entries.get(key)?.split("\n"));
  const holder = key.replace(/>?[^>]+$/, "");
  if (/(?:^|>)required$/.test(key))
    return (
      (!holder || isIn(before, holder)) &&
      [...values(after).difference(values(before))].some((each) => each !== "false")
    );
  if (verb === "changes") return /(?:^|>)(?:type|enum)$/.test(key) && !values(before).isSubsetOf(values(after));
  const part = key.match(/^paths>[^>]+>[^>]+(?!.*>properties>)|^(?:.*>)?properties>[^>]+/)?.[0];
  return verb === "removes" && !!part && !isIn(after, part);
}
