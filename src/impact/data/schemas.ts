/** SQL, migrations, and the languages that describe messages and tables. */
import type { FileDiff } from "../../model/change.ts";
import { tokenize } from "../code/lexer.ts";
import { codeIn } from "../code/source.ts";
import { SYNTAX, type Syntax } from "../code/syntax.ts";
import { flatten, isWord, spell, statements, type Token } from "../code/tokens.ts";
import { COSMETIC, differences, type Finding, high, quote, REORDERED } from "../finding.ts";
import { meansTheSame, verbOf } from "./config.ts";
import { countDestructive, forward, isDestructiveSql, losesField } from "./destructive.ts";

const DDL =
  /^(create|alter|drop|truncate) (?:or replace |unique |temporary |materialized |virtual )*(table|index|view|type|schema|trigger|function|procedure|sequence|policy|extension|database) (?:concurrently |if not exists |if exists |only )*(\w+(?: \. \w+)?)?/;

/** Statements in one spelling: SQL's words have no case, and its names may be quoted. */
const sqlStatements = (text: string | null): Set<string> =>
  new Set(
    statements(tokenize(text ?? "", SYNTAX.dashes), () => false).map((statement) =>
      flatten(statement)
        .filter((word) => !/^['`]$/.test(word))
        .map((word) => (word[0] === '"' ? word : word.toLowerCase()))
        .join(" "),
    ),
  );

const columnsOf = (statement: string): string[] => statement.replace(/^[^(]*\( | \)$/g, "").split(" , ");

function definitions(diff: FileDiff, isMigration = false): Finding[] | undefined {
  const [before, after] = [sqlStatements(diff.before), sqlStatements(diff.after)];
  if (Bun.deepEquals([...before], [...after])) return undefined;
  const read = (list: Set<string>) =>
    new Map<string, string>(
      [...list].flatMap((statement) => {
        const [, verb, noun, name = ""] = DDL.exec(statement) ?? [];
        return verb ? [[`${verb} ${noun} ${quote(name.replaceAll(" ", ""))}`, statement] as const] : [];
      }),
    );
  const [old, now] = [read(before.difference(after)), read(after.difference(before))];
  const applied = sqlStatements(forward(diff.path, diff.after));
  // A script may drop a thing only to make it afresh.
  const isRemade = (key: string) => key.startsWith("drop") && read(after).has(key.replace("drop", "create"));
  const breaks = (key: string, was?: string, is?: string) => {
    if (key.startsWith("create table") && was)
      return is ? losesField(columnsOf(was), columnsOf(is), false) : !isMigration;
    return !!is && applied.has(is) && isDestructiveSql(is) && !isRemade(key);
  };
  return differences(old, now).map(([change, key]) => ({
    ...high(key.replace(/^\w+/, (verb) => (change === "adds" ? `${verb}s` : `${change} the statement that ${verb}s`))),
    breaks: breaks(key, old.get(key), now.get(key)),
  }));
}

export function sql(diff: FileDiff): Finding[] {
  const findings = definitions(diff);
  if (!findings) return [COSMETIC];
  if (findings.length > 0) return findings;
  return /schema|structure/i.test(diff.path) ? [high("changes the schema")] : codeIn(SYNTAX.dashes)(diff);
}

export function migration(diff: FileDiff): Finding[] {
  const findings = diff.path.endsWith(".sql") ? definitions(diff, true) : meansTheSame(diff) ? undefined : [];
  if (!findings) return [COSMETIC];
  const [was = 0, is = 0] = [diff.before, diff.after].map((text) => countDestructive(forward(diff.path, text)));
  return [{ ...high(`${verbOf(diff)} a migration`), breaks: findings.length === 0 && is > was }, ...findings];
}

const KEYWORD =
  /^(?:message|service|enum|type|input|interface|union|scalar|extend|schema|directive|model|datasource|generator|struct|syntax|package|import|option|query|mutation|subscription|fragment)$/;
const isOperation = (key: string): boolean => /^(?:query|mutation|subscription|fragment|\{)/.test(key);

/** A definition's heading, and a line for each of its fields, however deep. */
function linesOf(definition: Token[], prefix = ""): string[] {
  const body = definition.at(-1)?.text === "{" ? definition.at(-1)?.inner : undefined;
  const heading = spell(body ? definition.slice(0, -1) : definition);
  const fields = statements(
    body?.filter(({ text }) => text !== ",") ?? [],
    (token, current) =>
      isWord(token) && (token.indent >= 0 || current.at(-1)?.text === "{") && current.at(-1)?.text !== "=",
  );
  const within = fields.flatMap((field) => linesOf(field, field.at(-1)?.text === "{" ? `${field[1]?.text} ` : ""));
  return [heading, ...within.map((line) => prefix + line)];
}

/** Protocol Buffers, Thrift, GraphQL and Prisma: named blocks of fields, in which order means nothing. */
export const definitionsIn =
  (syntax: Syntax) =>
  (diff: FileDiff): Finding[] => {
    const read = (text: string | null) => {
      const blocks = new Map<string, string[]>();
      // GraphQL writes its documentation as strings.
      const code = (text ?? "").replace(/"""[^"]*(?:"(?!"")[^"]*)*"""|^[ \t]*"[^"\n]*"[ \t]*$/gm, "");
      for (const block of statements(
        tokenize(code, syntax),
        (token, current) => KEYWORD.test(token.text) && (token.indent >= 0 || current.at(-1)?.text === "{"),
      )) {
        const key = block
          .slice(0, 2)
          .filter((token, index) => index === 0 || isWord(token))
          .map((token) => token.text)
          .join(" ");
        blocks.getOrInsert(key, []).push(...linesOf(block));
      }
      return blocks;
    };
    const [before, after] = [read(diff.before), read(diff.after)];
    const spelled = (blocks: typeof before) =>
      new Map([...blocks].map(([key, lines]) => [key, lines.toSorted().join("\n")]));
    const changes = differences(spelled(before), spelled(after));
    if (changes.length === 0) return [REORDERED];
    const real = changes.filter(([, key]) => !isOperation(key));
    if (real.length === 0) return codeIn(syntax)(diff);
    return real.map(([verb, key]) => ({
      breaks:
        verb !== "adds" &&
        !/^(?:syntax|import|option|datasource|generator)\b/.test(key) &&
        losesField(before.get(key) ?? [], after.get(key) ?? [], key.startsWith("input ")),
      ...high(
        KEYWORD.test(key.split(" ")[0] ?? "")
          ? `${verb} schema ${key.replace(/ (.*)/, (_, name) => ` ${quote(name)}`)}`
          : "changes the schema",
      ),
    }));
  };
