/** SQL, migrations, and the languages that describe messages and tables. */
import type { FileDiff } from "../../model/change.ts";
import { tokenize } from "../code/lexer.ts";
import { codeIn } from "../code/source.ts";
import { SYNTAX, type Syntax } from "../code/syntax.ts";
import { flatten, isWord, spell, statements, type Token } from "../code/tokens.ts";
import { COSMETIC, differences, type Finding, high, quote, REORDERED } from "../finding.ts";
import { meansTheSame, verbOf } from "./config.ts";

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

function definitions(diff: FileDiff): Finding[] | undefined {
  const [before, after] = [sqlStatements(diff.before), sqlStatements(diff.after)];
  if (Bun.deepEquals([...before], [...after])) return undefined;
  const read = (list: Set<string>) =>
    new Map(
      [...list].flatMap((statement) => {
        const [, verb, noun, name = ""] = DDL.exec(statement) ?? [];
        return verb ? [[`${verb} ${noun} ${quote(name.replaceAll(" ", ""))}`, statement] as const] : [];
      }),
    );
  return differences(read(before.difference(after)), read(after.difference(before))).map(([change, key]) =>
    high(key.replace(/^\w+/, (verb) => (change === "adds" ? `${verb}s` : `${change} the statement that ${verb}s`))),
  );
}

export function sql(diff: FileDiff): Finding[] {
  const findings = definitions(diff);
  if (!findings) return [COSMETIC];
  if (findings.length > 0) return findings;
  return /schema|structure/i.test(diff.path) ? [high("changes the schema")] : codeIn(SYNTAX.dashes)(diff);
}

export function migration(diff: FileDiff): Finding[] {
  const findings = diff.path.endsWith(".sql") ? definitions(diff) : meansTheSame(diff) ? undefined : [];
  return findings ? [high(`${verbOf(diff)} a migration`), ...findings] : [COSMETIC];
}

const KEYWORD =
  /^(?:message|service|enum|type|input|interface|union|scalar|extend|schema|directive|model|datasource|generator|struct|syntax|package|import|option|query|mutation|subscription|fragment)$/;
const isOperation = (key: string): boolean => /^(?:query|mutation|subscription|fragment|\{)/.test(key);

/** Protocol Buffers, Thrift, GraphQL and Prisma: named blocks of fields, in which order means nothing. */
export const definitionsIn =
  (syntax: Syntax) =>
  (diff: FileDiff): Finding[] => {
    const fields = (body: Token[]) =>
      statements(
        body.filter(({ text }) => text !== ","),
        (token, current) => isWord(token) && token.indent >= 0 && current.at(-1)?.text !== "=",
      )
        .map(spell)
        .sort()
        .join("\n");
    const read = (text: string | null) => {
      const blocks = new Map<string, string>();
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
        blocks.set(
          key,
          (blocks.get(key) ?? "") +
            block.map((token) => (token.text === "{" ? fields(token.inner ?? []) : spell([token]))).join(" "),
        );
      }
      return blocks;
    };
    const changes = differences(read(diff.before), read(diff.after));
    if (changes.length === 0) return [REORDERED];
    const real = changes.filter(([, key]) => !isOperation(key));
    if (real.length === 0) return codeIn(syntax)(diff);
    return real.map(([verb, key]) =>
      high(
        KEYWORD.test(key.split(" ")[0] ?? "")
          ? `${verb} schema ${key.replace(/ (.*)/, (_, name) => ` ${quote(name)}`)}`
          : "changes the schema",
      ),
    );
  };
