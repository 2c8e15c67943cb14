import type { FileDiff } from "../../model/change.ts";
import { COSMETIC, type Finding, high, low, mid, midOrHigh, quoteAll } from "../finding.ts";
import { compareApi } from "./api.ts";
import { tokenize } from "./lexer.ts";
import { byWeight, type Edited, editedDeclarations, judgeLogic, weighEdit } from "./logic.ts";
import { indexOutline, type Language, type Outline } from "./outline.ts";
import type { Syntax } from "./syntax.ts";
import { flatten } from "./tokens.ts";

/** These match tokens joined by spaces, where a string is `"` and its content. */
const ORM_FIELD =
  /\bmodels \. (?:\w+Field|ForeignKey) \(|= (?:\w+ \. )?(?:Column|mapped_column) \(|\b(?:pg|mysql|sqlite)Table \(|\bnew (?:mongoose \. )?Schema \(|@ (?:Column|JoinColumn|PrimaryGeneratedColumn)\b|"gorm:|\bsequelize \. define \(/;
const DDL = /^"\s*(?:CREATE|ALTER|DROP) (?:UNIQUE )?(?:TABLE|INDEX)\b/i;
const ROUTE =
  /(?:\b(?:app|api|router|routes|server|bp|blueprint|mux|r|e|g|http) \. |[@[] )(get|post|put|patch|delete|route|Handle(?:Func)?|Map(?:Get|Post|Put|Delete)|(?:Get|Post|Put|Patch|Delete|Request)Mapping|Http(?:Get|Post|Put|Delete)) \( "((?:[A-Z]+ )?\/\S*)/gi;
const SETTINGS_MODULE =
  /(?:^|\/)(?:(?:config|settings)\/(?:[^/]+\/)?[^/]+|(?:\w+_)?(?:config|settings|configuration)\.\w+)$/i;

const outlineOf = (text: string | null, language: Language, diff: FileDiff): Outline =>
  indexOutline(language.outline(tokenize(text ?? "", language.syntax, diff.partial), diff));

/** Judges a file in a language whose declarations we can read. */
export const sourceIn =
  (language: Language) =>
  (diff: FileDiff, siblings: FileDiff[]): Finding[] => {
    const before = outlineOf(diff.before, language, diff);
    const after = outlineOf(diff.after, language, diff);
    const edited = editedDeclarations(before, after);
    const api = compareApi(before, after, language, (key) =>
      language.spansFolder ? declaredIn(siblings, language).get(key) : undefined,
    );
    const isInternal = language.internal?.test(diff.path);
    return [
      ...api.map((finding) =>
        isInternal && finding.level === "high" ? midOrHigh(`${finding.reason} in an internal module`) : finding,
      ),
      ...contracts(diff, edited),
      ...(diff.after === null ? [deletion(edited.length > 0)] : judgeLogic(edited, before, after)),
    ];
  };

const folders = new WeakMap<FileDiff[], Outline>();

/** All that the changed files of one folder now export. It is read once, and only if a name has left one of them. */
function declaredIn(siblings: FileDiff[], language: Language): Outline {
  const entries = () => siblings.flatMap((diff) => [...outlineOf(diff.after, language, diff)]);
  if (!folders.has(siblings)) folders.set(siblings, new Map(entries().filter(([, entry]) => entry.exposed.length > 0)));
  return folders.get(siblings) as Outline;
}

const deletion = (hadCode: boolean): Finding =>
  hadCode ? mid("deletes the file") : low("deletes a file with no code");

/** What source code promises besides its declarations: tables, routes and settings. */
function contracts(diff: FileDiff, edited: Edited[]): Finding[] {
  const findings: Finding[] = [];
  const routes = (side: "before" | "after") =>
    new Set(
      edited.flatMap((each) =>
        [...each[side].join(" ").matchAll(ROUTE)].map(
          ([, method, path = ""]) => `${method} ${path.replace(/:\w+|\{\w+\}|<[\w:]+>/g, "*")}`,
        ),
      ),
    );
  if (routes("before").difference(routes("after")).size > 0) findings.push(high("removes or renames an HTTP route"));

  const tables = (row: string[]) =>
    row
      .filter((text) => DDL.test(text))
      .join()
      .replace(/\s+/g, " ");
  const isModel = (row: string[]) => ORM_FIELD.test(row.join(" "));
  const schema = edited.filter(
    ({ kind, before, after }) =>
      kind !== "test" &&
      (tables(before) !== tables(after) || (kind !== "function" && (isModel(before) || isModel(after)))),
  );
  if (schema.length > 0)
    findings.push(
      high(
        `changes the database schema in ${quoteAll(schema.map(({ name }) => name).filter(Boolean)) || "top-level code"}`,
      ),
    );

  if (SETTINGS_MODULE.test(diff.path)) {
    const holdsValue = (row: string[]) => row.includes("=") || row[1] === ":";
    const settings = edited.filter(
      ({ kind, exposed, before, after }) =>
        kind === "value" &&
        exposed &&
        before.length > 0 &&
        holdsValue(after) &&
        /\.(?:py|[cm]?[jt]s)$/.test(diff.path) &&
        after.some((text) => /^["\d]|^(?:true|false)$/i.test(text)),
    );
    if (settings.length > 0) findings.push(high(`changes setting ${quoteAll(settings.map(({ name }) => name))}`));
  }
  return findings;
}

export const rowOf = (text: string | null, syntax: Syntax): string[] => flatten(tokenize(text ?? "", syntax));

/** Judges code in any other language, by the size of the change alone. */
export const codeIn =
  (syntax: Syntax) =>
  (diff: FileDiff): Finding[] => {
    const [before, after] = [rowOf(diff.before, syntax), rowOf(diff.after, syntax)];
    if (diff.after === null) return [deletion(before.length > 0)];
    if (Bun.deepEquals(before, after)) return [COSMETIC];
    const reasons =
      diff.before === null
        ? { small: "adds a short file", large: "adds new logic" }
        : { small: "makes a small edit", large: "changes logic" };
    return [byWeight(weighEdit(before, after), reasons)];
  };
