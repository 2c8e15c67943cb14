/** Adds a table to someone else's TOML, and takes it out again, leaving every other line as it is. */
import { fields } from "../assistants/fields.ts";
import { messageOf } from "../system/failure.ts";

/** A table's header, a key with its value, or a line that has neither. */
interface Statement {
  text: string;
  /** The full name of the table or key. */
  path: string[];
  /** A key as it was written, with its `=`. */
  key?: string;
}

const TOKEN = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*|[[\]{}\n]/g;
const NAME = /"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w-]+/g;
const OPENING = new RegExp(
  String.raw`^\s*(\[+[ \t]*)?((?:${NAME.source})(?:[ \t]*\.[ \t]*(?:${NAME.source}))*)[ \t]*=?`,
);

function statementsOf(text: string): Statement[] {
  const ends: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "\n" && depth <= 0) ends.push(index + 1);
  }
  let table: string[] = [];
  return [0, ...ends].map((start, index) => {
    const own = text.slice(start, ends[index]);
    const [key, brackets, dotted] = own.match(OPENING) ?? [];
    const names = dotted?.match(NAME)?.map((name) => name.replace(/^["']|["']$/g, ""));
    if (!names) return { text: own, path: [] };
    if (!brackets) return { text: own, path: [...table, ...names], key };
    table = names;
    return { text: own, path: table };
  });
}

const isUnder = (path: string[], at: string[]): boolean => at.every((name, index) => path[index] === name);

const joined = (statements: Statement[]): string => statements.map(({ text }) => text).join("");

function parse(text: string, at: string[], fault: (error: unknown) => string) {
  try {
    return at.reduce((inner, name) => fields(inner[name]), fields(Bun.TOML.parse(text)));
  } catch (error) {
    throw new Error(fault(error));
  }
}

/** Sets some keys of a table, to strings or lists of them. Its other keys, such as `env`, are the user's to keep. */
export function withTable(text: string, at: string[], values: object): string {
  const present = parse(text, at, (error) => `invalid TOML (${messageOf(error)})`);
  const due = Object.entries(values).filter(([name, value]) => !Bun.deepEquals(present[name], value));
  if (due.length === 0) return text;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const statements = statementsOf(/[^\n]$/.test(text) ? text + newline : text);
  const find = (path: string[]) => statements.find((each) => Bun.deepEquals(each.path, path));
  const header = find(at) ?? { text: `[${at.join(".")}]${newline}`, path: at };
  for (const [name, value] of due) {
    const old = find([...at, name]);
    const line = `${old?.key ?? `${name} =`} ${JSON.stringify(value)}${newline}`;
    if (old) old.text = line;
    else header.text += line;
    if (!old && !statements.includes(header)) statements.push(header);
  }
  const result = joined(statements);
  const inline = `${at[0]} is written in a form that cannot be added to; give each entry a [${at[0]}.<name>] table`;
  if (header.key) throw new Error(inline);
  parse(result, at, () => inline);
  return result;
}

/** The tables under it go too: Codex adds one for each tool that is approved, and will not start if only they are left. */
export const withoutTable = (text: string, at: string[]): string =>
  joined(statementsOf(text).filter(({ path }) => !isUnder(path, at)));
