/** The functions, classes, interfaces and objects of TypeScript and JavaScript. */
import { type Declaration, hasBody, type Parameter, unnamed } from "../code/outline.ts";
import { cut, indexOf, isString, isWord, split, statements, type Token } from "../code/tokens.ts";
import { baseNames, typeParameters, withoutAnnotations } from "./shared.ts";

const MODIFIERS = new Set(
  "export default declare abstract async public private protected static readonly override accessor get set *".split(
    " ",
  ),
);
const CONTINUES = /^(?:extends|implements|as|satisfies|instanceof|in|from)$/;
const UNFINISHED = /^(?:extends|implements|export|new|keyof|typeof|await)$/;

export function begins(token: Token, current: Token[]): boolean {
  const last = current.at(-1) as Token;
  if (token.indent < 0) return last.text === "{" && isWord(token) && !CONTINUES.test(token.text);
  if (!(last.isGroup || isString(last) || /^[>!]$/.test(last.text) || (isWord(last) && !UNFINISHED.test(last.text))))
    return false;
  if (token.text === "[" || token.text === "*") return last.text === "{";
  if (isWord(token) && CONTINUES.test(token.text))
    return token.indent <= (current[0]?.indent ?? 0) && /^(from|in|as)$/.test(token.text);
  const onlyDecorators = current[0]?.text === "@" && current.length < 50 && withoutAnnotations(current).length === 0;
  return !onlyDecorators && (isWord(token) || isString(token) || token.text === "@" || token.text === "#");
}

/** Takes leading modifiers. A word that no name follows is itself the name, as in `get()`. */
export function takeModifiers(tokens: Token[]): { modifiers: string[]; rest: Token[] } {
  const modifiers: string[] = [];
  for (let at = 0; MODIFIERS.has(tokens[at]?.text ?? ""); at++) {
    const { text } = tokens[at] as Token;
    const next = tokens[at + 1];
    if (!isWord(next) && !isString(next) && !(text === "async" ? /^[#*[(<]$/ : /^[#*[]$/).test(next?.text ?? "")) break;
    modifiers.push(text);
  }
  return { modifiers, rest: modifiers.length > 0 ? tokens.slice(modifiers.length) : tokens };
}

export const nameOf = (token: Token | undefined): string => token?.text.replace(/^"/, "") ?? "";

function parameter(tokens: Token[]): Parameter {
  const [declared, value] = cut(takeModifiers(withoutAnnotations(tokens)).rest, "=");
  const [head, type] = cut(declared, ":");
  const rest = head[0]?.text === "...";
  const optional = !!value || head.at(-1)?.text === "?";
  return { name: head.find(isWord)?.text ?? "", type, value, rest, optional };
}

/** Reads `<T>(parameters): Result`, up to a body or an arrow. */
export function signature(tokens: Token[], modifiers: string[]): Partial<Declaration> {
  const at = indexOf(tokens, "(");
  const tail = tokens.slice(at + 1);
  const [result] = tail[0]?.text === ":" ? cut(tail.slice(1), "=>") : [];
  const endsInBody =
    result && result.length > 1 && result.at(-1)?.text === "{" && !/^[|&]$/.test(result.at(-2)?.text ?? "");
  const type = endsInBody ? result.slice(0, -1) : result;
  return {
    kind: "function",
    parameters: () =>
      split(tokens[at]?.inner ?? [])
        .map(parameter)
        .filter(({ name }) => name !== "this"),
    type,
    typeParameters: typeParameters(tokens),
    // Where the result is declared, it already says whether it is a promise.
    modifiers: modifiers.filter((modifier) => modifier === "static" || (modifier === "async" && !type)),
  };
}

/** What an expression is, if it is a function or a class. */
export function expression(tokens: Token[]): Partial<Declaration> {
  const { modifiers, rest } = takeModifiers(tokens);
  if (rest.length === 1 && rest[0]?.text === "(") return expression(rest[0].inner ?? []);
  if (rest[0]?.text === "class") return container(rest, "class");
  if (rest[0]?.text === "function") return signature(rest, modifiers);
  if (rest[1]?.text === "=>" && isWord(rest[0]))
    return { ...signature([], modifiers), parameters: () => [{ name: nameOf(rest[0]) }] };
  const isArrow = /^[(<]$/.test(rest[0]?.text ?? "") && /^(?:=>|:)$/.test(rest[indexOf(rest, "(") + 1]?.text ?? "");
  return isArrow ? signature(rest, modifiers) : {};
}

type Holder = "class" | "interface" | "enum" | "object";

export function container(tokens: Token[], holder: Holder): Partial<Declaration> {
  const body = tokens.at(-1)?.inner ?? [];
  const head = tokens.slice(0, -1);
  const parts =
    holder === "class" ? statements(body, begins) : holder === "interface" ? typeMembers(body) : split(body);
  const members = hideImplementations(parts.map((part) => member(part, holder)));
  return {
    kind: "type",
    code: head,
    alias: holder === "interface" && indexOf(head, "extends") < 0 ? tokens.slice(-1) : undefined,
    members: [...members, ...parameterProperties(members.findLast(({ name }) => name === "constructor"))],
    bases: baseNames(cut(cut(head, "implements")[0], "extends")[1]),
    typeParameters: typeParameters(head.slice(2)),
  };
}

/** The fields that `constructor(public name: T)` declares. */
function parameterProperties(method: Declaration | undefined): Declaration[] {
  return split(method?.code.find(({ text }) => text === "(")?.inner ?? []).flatMap((part) => {
    const { modifiers } = takeModifiers(withoutAnnotations(part));
    return modifiers.length > 0 ? { ...member(part, "class"), code: [], type: undefined } : [];
  });
}

export const typeMembers = (body: Token[]): Token[][] => statements(body, begins).flatMap((line) => split(line));

export function member(code: Token[], holder: Holder): Declaration {
  const { modifiers, rest } = takeModifiers(withoutAnnotations(code));
  if (rest[0]?.text === "...") return { name: `*${nameOf(rest[1])}`, kind: "import", code, exposed: true };
  const hidden = rest[0]?.text === "#";
  const [first, ...tail] = hidden ? rest.slice(1) : rest;
  if (!isWord(first) && !isString(first)) return unnamed("statement", code);
  const name = nameOf(first);
  const optional = tail[0]?.text === "?";
  const after = optional || tail[0]?.text === "!" ? tail.slice(1) : tail;
  const declaration: Declaration = {
    name: hidden ? `#${name}` : name,
    kind: "value",
    code,
    exposed: !hidden && !modifiers.includes("private") && name[0] !== "_",
    restrictions: modifiers.includes("protected") ? ["protected"] : [],
    optional,
    overrides: modifiers.includes("override"),
    demands: !optional && (holder === "interface" || modifiers.includes("abstract")) ? "implementing" : undefined,
  };
  if (modifiers.includes("set")) return declaration;
  if (modifiers.includes("get")) return { ...declaration, getter: true, type: signature(after, []).type };
  if (/^[(<]$/.test(after[0]?.text ?? "")) return { ...declaration, ...signature(after, modifiers) };
  if (holder === "object") return { ...declaration, ...expression(after.slice(1)) };
  const [declared, value] = cut(after, "=");
  return { ...declaration, ...typed(cut(declared, ":")[1]), ...(value && expression(value)) };
}

/** A declared type. That of a function is read as its signature, so that an added optional parameter is seen as one. */
export function typed(type: Token[] | undefined): Partial<Declaration> {
  if (type?.[0]?.text !== "(" || type[1]?.text !== "=>") return { type };
  return { ...signature(type, []), type: type.slice(2) };
}

export function assigned(value: Token[]): Partial<Declaration> {
  const isObject = value[0]?.text === "{" && (value.length === 1 || /^(?:as|satisfies)$/.test(value[1]?.text ?? ""));
  return isObject
    ? { ...container(value.slice(0, 1), "object"), kind: "value", code: value.slice(1) }
    : expression(value);
}

/** Callers see a function's overloads, and not the signature that implements them. */
export function hideImplementations(declarations: Declaration[]): Declaration[] {
  for (const [index, each] of declarations.entries()) {
    const previous = declarations[index - 1];
    if (previous?.name === each.name && previous.parameters && !hasBody(previous) && hasBody(each))
      each.exposed = false;
  }
  return declarations;
}
