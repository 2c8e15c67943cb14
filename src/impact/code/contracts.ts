/** What source code promises besides its declarations: routes, command-line options, tables and settings. */
import { breaking, type Finding, high, quoteAll } from "../finding.ts";
import { type Edited, namesOf } from "./logic.ts";

/** These match tokens joined by spaces, where a string is `"` and its content. */
const ORM_FIELD =
  /\bmodels \. (?:\w+Field|ForeignKey) \(|= (?:\w+ \. )?(?:Column|mapped_column) \(|\b(?:pg|mysql|sqlite)Table \(|\bnew (?:mongoose \. )?Schema \(|@ (?:Column|JoinColumn|PrimaryGeneratedColumn)\b|"gorm:|\bsequelize \. define \(/;
const DDL = /^"\s*(?:CREATE|ALTER|DROP) (?:UNIQUE )?(?:TABLE|INDEX)\b/i;
const ROUTE =
  /(?:\b(?:app|api|router|routes|server|bp|blueprint|mux|r|e|g|http) \. |[@[] )(get|post|put|patch|delete|route|Handle(?:Func)?|Map(?:Get|Post|Put|Delete)|(?:Get|Post|Put|Patch|Delete|Request)Mapping|Http(?:Get|Post|Put|Delete)) \( "((?:[A-Z]+ )?\/\S*)/gi;
const OPTION = /\b(?:add_argument|add_option|option|requiredOption|Option|on) \( (?:"-\w , )?"(?:-\w, )?(--[\w-]+)/g;
const SETTINGS_MODULE =
  /(?:^|\/)(?:(?:config|settings)\/(?:[^/]+\/)?[^/]+|(?:\w+_)?(?:config|settings|configuration))\.(?:py|[cm]?[jt]s)$/i;

/** A route is its method and its path, whatever its parameters are called. */
function routesIn(row: string[]): string[] {
  if (!row.some((text) => text[0] === '"' && text.includes("/"))) return [];
  return [...row.join(" ").matchAll(ROUTE)].map(
    ([, method, path = ""]) => `${method} ${path.replace(/:\w+|\{\w+\}|<[\w:]+>/g, "*")}`,
  );
}

const optionsIn = (row: string[]): string[] =>
  row.some((text) => text[0] === '"' && text.includes("--"))
    ? [...row.join(" ").matchAll(OPTION)].map(([, name = ""]) => name)
    : [];

/** Every route and option that some code offers. */
export const offeredIn = (row: string[]): string[] => [...routesIn(row), ...optionsIn(row)];

const dropsData = ({ kind, after }: Edited): boolean => kind !== "function" && after.length === 0;

function changesSchema({ kind, before, after }: Edited): boolean {
  const ddl = (row: string[]) =>
    row
      .filter((text) => text[0] === '"' && DDL.test(text))
      .join()
      .replace(/\s+/g, " ");
  return (
    ddl(before) !== ddl(after) || (kind !== "function" && [before, after].some((row) => ORM_FIELD.test(row.join(" "))))
  );
}

const changesSetting = ({ kind, exposed, before, after }: Edited): boolean =>
  kind === "value" &&
  exposed &&
  before.length > 0 &&
  after.some((text) => /^["\d]|^(?:true|false)$/i.test(text)) &&
  (after.includes("=") || after[1] === ":");

export function compareContracts(path: string, all: Edited[]): Finding[] {
  const edited = all.filter(({ kind }) => kind !== "test");
  const findings: Finding[] = [];
  const lost = (find: (row: string[]) => string[]) => {
    const old = new Set(edited.flatMap(({ before }) => find(before)));
    return old.size > 0 ? old.difference(new Set(edited.flatMap(({ after }) => find(after)))) : old;
  };
  const [routes, options] = [lost(routesIn), lost(optionsIn)];
  if (routes.size > 0) findings.push({ ...breaking("removes or renames an HTTP route"), kind: "api", offered: routes });
  if (options.size > 0)
    findings.push({ ...breaking(`removes option ${quoteAll(options)}`), kind: "api", offered: options });
  const schema = edited.filter(changesSchema);
  if (schema.length > 0)
    findings.push({
      ...high(`changes the database schema in ${namesOf(schema)}`),
      kind: "schema",
      breaks: schema.some(dropsData),
    });
  const settings = SETTINGS_MODULE.test(path) ? edited.filter(changesSetting) : [];
  if (settings.length > 0) findings.push({ ...high(`changes setting ${namesOf(settings)}`), kind: "config" });
  return findings;
}
