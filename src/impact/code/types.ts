/** Whether one written type can stand where another did. It knows spellings, not meanings. */
import { typeMembers } from "../languages/typescript.ts";
import { cut, flatten, isWord, split, synthetic, type Token } from "./tokens.ts";

const SYNONYMS = new Map(
  Object.entries({
    List: "list",
    Dict: "dict",
    Set: "set",
    Tuple: "tuple",
    Type: "type",
    String: "string",
    None: "null",
    Int32: "int",
  }),
);
const TOP = /^(?:any|unknown|Any|object|Object)$/;

/** What each type parameter, and `Self`, is to be read as, so that renaming one changes nothing. */
export type Renames = Map<string, string>;

/** The type in one spelling: no qualifiers, lifetimes or annotations. */
function canonical(type: Token[], renames: Renames): string {
  const row = flatten(type);
  const isQualifier = (index: number) => /^(?:\.|::)$/.test(row[index] ?? "");
  return row
    .filter(
      (text, index) =>
        !isQualifier(index) &&
        !isQualifier(index + 1) &&
        !/^(?:['@,]|dyn|readonly)$/.test(text) &&
        !/^['@]$/.test(row[index - 1] ?? ""),
    )
    .map((text) => renames.get(text) ?? SYNONYMS.get(text) ?? text)
    .join(" ")
    .replace(/ < >/g, "")
    .replace(/\binterface \{ \}/g, "any")
    .replace(/\b(?:Readonly)?Array < (\S+) >/g, "$1 [ ]")
    .replace(/\.\.\./g, "[ ]");
}

/** The members of a union, however it is written. */
function alternatives(type: Token[]): Token[][] {
  const [first, second] = type.slice(-2);
  if (type.length <= 4 && second?.inner && /^(?:Optional|Union)$/.test(first?.text ?? "")) {
    const members = split(second.inner).flatMap(alternatives);
    return first?.text === "Optional" ? [...members, [synthetic("None")]] : members;
  }
  if (type.length === 1 && first?.text === "(") return alternatives(first.inner ?? []);
  if (type.at(-1)?.text === "?") return [type.slice(0, -1), [synthetic("null")]];
  return split(type, "|");
}

export interface Typed {
  type: Token[];
  renames: Renames;
}

/** Whether every value of `narrow` is one of `wide`. */
export function covers(wide: Typed, narrow: Typed): boolean {
  const options = alternatives(wide.type);
  const spellings = new Set(options.map((option) => canonical(option, wide.renames)));
  if ([...spellings].some((spelling) => TOP.test(spelling))) return true;
  const objects = options.filter(isObject).slice(0, 20);
  return alternatives(narrow.type).every((type) => {
    const spelling = canonical(type, narrow.renames);
    if (spellings.has(spelling) || spellings.has(widened(spelling))) return true;
    return isObject(type) && objects.some((object) => coversObject({ ...wide, type: object }, { ...narrow, type }));
  });
}

/** The type that callers' values of this one turn into by themselves. */
const widened = (spelling: string): string =>
  spelling
    .replace(/^"[^ ]*$/, "string")
    .replace(/^& string$/, "& str")
    .replace(/^& PathBuf$/, "& Path")
    .replace(/^& Vec < (.*) >$/, "& [ $1 ]")
    .replace(/^& mut /, "& ");

const isObject = (type: Token[]): boolean => type.length === 1 && type[0]?.text === "{";

function membersOf({ type, renames }: Typed) {
  const members = typeMembers(type[0]?.inner ?? []).map((member) => {
    const [head, declared = []] = cut(member, ":");
    return [head.findLast(isWord)?.text, { optional: head.at(-1)?.text === "?", type: declared, renames }] as const;
  });
  return new Map(members);
}

function coversObject(wide: Typed, narrow: Typed): boolean {
  const given = membersOf(narrow);
  return [...membersOf(wide)].every(([name, wanted]) => {
    const member = given.get(name);
    return member ? (wanted.optional || !member.optional) && covers(wanted, member) : wanted.optional;
  });
}
