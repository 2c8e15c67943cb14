/** Reads JSON, YAML, TOML, XML, INI and .env files as flat maps, in which layout, comments and key order are gone. */
import { orUndefined } from "../../system/failure.ts";

/** Values by their path of keys, joined with `>`. */
export type Entries = Map<string, string>;

/** YAML's aliases can make a short file stand for billions of entries. */
const MAX_STEPS = 500_000;
const MAX_DEPTH = 64;

/** Lists in which order means nothing. */
const UNORDERED =
  /(?:^|[>-])(?:\w*dependencies|requires|features|keywords|classifiers|files|lib|types|include|exclude|ignore|select|branches|paths|needs|on|ports|volumes|environment|depends_on|required|enum|tags|members|workspaces|packages)(?:>[^>]+)?$/i;

/** Keys that tell one item of a list from the others, wherever it stands. */
const IDENTITIES = ["artifactId", "@Include", "@Update", "@id"];

function flattenValue(root: unknown): Entries {
  const entries: Entries = new Map();
  let steps = 0;
  const visit = (value: unknown, path: string, depth: number): void => {
    if (++steps > MAX_STEPS || depth > MAX_DEPTH) throw new RangeError("too many entries");
    const within = (key: unknown) => (path ? `${path}>${key}` : String(key));
    if (typeof value !== "object" || value === null || value instanceof Date) {
      if (path || value) entries.set(path, String(value).trim());
    } else if (!Array.isArray(value)) {
      const record = value as Record<string, unknown>;
      const identity = IDENTITIES.map((key) => record[key]).find((each) => typeof each === "string");
      const base = identity && depth > 1 ? `${path.replace(/>\d+(?=>|$)/g, "")}>${identity}` : path;
      for (const [key, each] of Object.entries(record)) visit(each, base ? `${base}>${key}` : key, depth + 1);
      if (path && Object.keys(record).length === 0 && !/dependencies$/i.test(path)) entries.set(path, "{}");
    } else if (value.every((each) => typeof each !== "object")) {
      steps += value.length;
      // A Cargo feature need not turn on any other.
      if (value.length > 0 || path.startsWith("features>"))
        entries.set(path, (UNORDERED.test(path) ? value.toSorted() : value).join("\n"));
    } else {
      for (const [index, each] of value.entries()) visit(each, within(index), depth + 1);
    }
  };
  visit(root, "", 0);
  return entries;
}

const ASSIGNMENT =
  /^[ \t]*(?:\[([^\]\n]+)\]|(?:export[ \t]+)?([^\s=:#;!][^\s=]*?)[ \t]*(?:=|:(?=\s))[ \t]*(?:"([^"]*)"|'([^']*)'|(.*(?:\n[ \t]+[^\s#;][^=\n]*(?:[<>=~!]=.*)?$)*))|([^\s#;!].*))/gm;

/** INI, .properties and .env. A line that assigns nothing has no name to show, so all of them make one entry. */
function readAssignments(text: string): Entries {
  const entries: Entries = new Map();
  let section = "";
  for (const [, heading, key, double, single, bare, other] of text.matchAll(ASSIGNMENT)) {
    // The last line of an unquoted key in base64 ends in `=` too.
    const isName = key !== undefined && !/^[A-Za-z0-9+/]{20,}$/.test(key);
    const value =
      double ??
      single ??
      bare
        ?.replace(/[ \t]#.*/g, "")
        .replace(/\n\s+/g, "\n")
        .trim();
    const path = isName ? section + key : section;
    const added = isName ? (value ?? "") : (other?.trim() ?? key);
    if (heading) section = `${heading.trim()}>`;
    else entries.set(path, entries.has(path) ? `${entries.get(path)}\n${added}` : (added ?? ""));
  }
  return entries;
}

const PARSERS: [RegExp, (text: string) => Entries][] = [
  [/\.(?:json[c5]?|avsc|webmanifest)$/i, (text) => flattenValue(Bun.JSON5.parse(text))],
  [/\.ya?ml$/i, (text) => flattenValue(Bun.YAML.parse(text))],
  [/(?:\.toml|Pipfile)$/i, (text) => flattenValue(Bun.TOML.parse(text))],
  [/\.(?:xml|xsd|\w\wproj|props|targets|config|plist|nuspec)$/i, (text) => flattenValue(Bun.XML.parse(text))],
  [/(?:\.(?:ini|cfg|properties|env|npmrc|gitmodules)|(?:^|\/)\.env\.[\w.-]+)$/i, readAssignments],
  [
    /(?:^|\/)\.\w+rc$/,
    (text) => flattenValue(text.trimStart()[0] === "{" ? Bun.JSON5.parse(text) : Bun.YAML.parse(text)),
  ],
];

/** Both sides of a file, or undefined if either is not well formed or the format is not one of these. */
export function readSides(
  path: string,
  sides: { before: string | null; after: string | null },
): [Entries, Entries] | undefined {
  const parse = PARSERS.find(([pattern]) => pattern.test(path))?.[1];
  if (!parse) return undefined;
  const read = (text: string | null): Entries => (text?.trim() ? parse(text) : new Map());
  return orUndefined(() => [read(sides.before), read(sides.after)]);
}

/** `server.port`. Only the end of a long path is kept. */
export const keyName = (path: string): string =>
  path
    .split(">")
    .filter((key) => key && !/^\d+$/.test(key) && key !== "#text")
    .slice(-4)
    .join(".");
