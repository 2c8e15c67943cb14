/** The edits that a Python or JavaScript script spells out. It is not parsed: its strings are read in order. */
import type { Edit } from "../model/call.ts";

const WRITES_FILE = /\bopen\([^\n]*["'][wa]\+?["']|\bwrite_text\(|\b(write|append)File|\bBun\.write\(/;

/** Comments are matched only so that a quote in one opens no string. */
const STRING_OR_COMMENT =
  /(?:#|\/\/ ).*|(\b[rf]{1,2})?(?:"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`((?:\\[\s\S]|[^`\\])*)`)/g;

const SEARCH = /\.(?:replace|replaceAll|r?index|indexOf|r?find|count|split|partition|includes|sub)\(\s*/.source;
const SEARCH_BEGINS = new RegExp(`${SEARCH}$|\\b(assert|if) $`);
const SOUGHT_VARIABLE = new RegExp(`${SEARCH}(\\w+)`, "g");
const MESSAGE_BEGINS = /\b(print|log|error|exit|\w*Error|Exception|SystemExit)\($|\bassert .*, *$/;
const PATH = /^(?!\.\w+\.)[\w./~@[\]()-]*[\w\])]\.[a-z]\w*$|^[\w./-]*(Make|Docker)file$/;

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };
const unescaped = (text: string): string =>
  text.replace(/\\(u[\da-f]{4}|[ntr\n\\"'`$])/gi, (whole, code: string) =>
    code.length > 1 ? JSON.parse(`"${whole.toLowerCase()}"`) : (ESCAPES[code] ?? (/\w/.test(code) ? whole : code)),
  );

/** Each with the end of the code that leads up to it. */
function stringsIn(script: string): { lead: string; text: string }[] {
  let end = 0;
  return [...script.matchAll(STRING_OR_COMMENT)].flatMap((match) => {
    const [whole, prefix, ...bodies] = match;
    const body = bodies.find((each) => each !== undefined);
    if (body === undefined) return [];
    const lead = script.slice(Math.max(end, match.index - 200), match.index);
    end = match.index + whole.length;
    return { lead, text: prefix?.includes("r") || lead.endsWith("String.raw") ? body : unescaped(body) };
  });
}

/** Text goes to the file that was named last. What the script looks for, or lists first of a pair, is the old text. */
export function scriptEdits(script: string): Edit[] {
  if (!WRITES_FILE.test(script)) return [];
  const strings = stringsIn(script);
  const sought = new Set(Array.from(script.matchAll(SOUGHT_VARIABLE), ([, name]) => name));
  const followsComma = (index: number) => /^\s*,\s*$/.test(strings[index]?.lead ?? "");
  const edits: Omit<Edit, "type">[] = [];
  let [path, firstPath] = ["", ""];
  let old: string | undefined;
  for (const [index, { lead, text }] of strings.entries()) {
    const variable = lead.match(/\b(\w+) *= *\(?\s*$/)?.[1] ?? "";
    const isNew = old !== undefined && (followsComma(index) || /^new/i.test(variable));
    const isSought = SEARCH_BEGINS.test(lead) || /^old/i.test(variable) || sought.has(variable);
    if (!isSought && PATH.test(text) && !(isNew && /^\S+$/.test(old ?? ""))) {
      [path, old] = [text, undefined];
      firstPath ||= text;
    } else if (MESSAGE_BEGINS.test(lead)) old = undefined;
    else if (!isNew && (isSought || (sought.size > 0 && followsComma(index + 1)))) old = text;
    else if (isNew || /\S\s*\n\s*\S|\w.{11,}\n/.test(text)) {
      if (!/\\(\d|g<)/.test(text)) edits.push({ path, before: old ?? "", after: text });
      old = undefined;
    }
  }
  return firstPath ? edits.map((edit) => ({ ...edit, type: "replace", path: edit.path || firstPath })) : [];
}
