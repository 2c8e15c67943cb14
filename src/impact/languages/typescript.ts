/** TypeScript and JavaScript, as ES modules or CommonJS. */
import { type Declaration, type Language, type Parameter, unnamed } from "../code/outline.ts";
import { SYNTAX } from "../code/syntax.ts";
import { cut, indexOf, isString, isWord, split, statements, Token } from "../code/tokens.ts";
import { baseNames, takeModifiers, typeParameters, withoutAnnotations } from "./shared.ts";

const MODIFIERS = new Set(
  "export default declare abstract async public private protected static readonly override accessor get set *".split(
    " ",
  ),
);
const CONTINUES = /^(?:extends|implements|as|satisfies|instanceof|in|from)$/;
const UNFINISHED = /^(?:extends|implements|export|new|keyof|typeof|await)$/;

function begins(token: Token, current: Token[]): boolean {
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

const nameOf = (token: Token | undefined): string => token?.text.replace(/^"/, "") ?? "";

function parameter(tokens: Token[]): Parameter {
  const [declared, value] = cut(takeModifiers(withoutAnnotations(tokens), MODIFIERS).rest, "=");
  const [head, type] = cut(declared, ":");
  const rest = head[0]?.text === "...";
  const optional = !!value || head.at(-1)?.text === "?";
  return { name: head.find(isWord)?.text ?? "", type, value, rest, optional };
}

/** Reads `<T>(parameters): Result`, up to a body or an arrow. */
function signature(tokens: Token[], modifiers: string[]): Partial<Declaration> {
  const at = indexOf(tokens, "(");
  const tail = tokens.slice(at + 1);
  const [result] = tail[0]?.text === ":" ? cut(tail.slice(1), "=>") : [];
  const hasBody =
    result && result.length > 1 && result.at(-1)?.text === "{" && !/^[|&]$/.test(result.at(-2)?.text ?? "");
  const type = hasBody ? result.slice(0, -1) : result;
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
function expression(tokens: Token[]): Partial<Declaration> {
  const { modifiers, rest } = takeModifiers(tokens, MODIFIERS);
  if (rest.length === 1 && rest[0]?.text === "(") return expression(rest[0].inner ?? []);
  if (rest[0]?.text === "class") return container(rest, "class");
  if (rest[0]?.text === "function") return signature(rest, modifiers);
  if (rest[1]?.text === "=>" && isWord(rest[0]))
    return { ...signature([], modifiers), parameters: () => [{ name: nameOf(rest[0]) }] };
  const isArrow = /^[(<]$/.test(rest[0]?.text ?? "") && /^(?:=>|:)$/.test(rest[indexOf(rest, "(") + 1]?.text ?? "");
  return isArrow ? signature(rest, modifiers) : {};
}

type Holder = "class" | "interface" | "enum" | "object";

function container(tokens: Token[], holder: Holder): Partial<Declaration> {
  const body = tokens.at(-1)?.inner ?? [];
  const head = tokens.slice(0, -1);
  const parts =
    holder === "class" ? statements(body, begins) : holder === "interface" ? typeMembers(body) : split(body);
  return {
    kind: "type",
    code: head,
    alias: holder === "interface" && indexOf(head, "extends") < 0 ? tokens.slice(-1) : undefined,
    members: hideImplementations(parts.map((part) => member(part, holder))),
    bases: baseNames(cut(cut(head, "implements")[0], "extends")[1]),
    typeParameters: typeParameters(head.slice(2)),
  };
}

export const typeMembers = (body: Token[]): Token[][] => statements(body, begins).flatMap((line) => split(line));

function member(code: Token[], holder: Holder): Declaration {
  const { modifiers, rest } = takeModifiers(withoutAnnotations(code), MODIFIERS);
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
    overrides: modifiers.includes("override"),
    demands: !optional && (holder === "interface" || modifiers.includes("abstract")) ? "implementing" : undefined,
  };
  if (modifiers.includes("set")) return declaration;
  if (modifiers.includes("get")) return { ...declaration, type: signature(after, []).type };
  if (/^[(<]$/.test(after[0]?.text ?? "")) return { ...declaration, ...signature(after, modifiers) };
  if (holder === "object") return { ...declaration, ...expression(after.slice(1)) };
  const [declared, value] = cut(after, "=");
  return { ...declaration, ...typed(cut(declared, ":")[1]), ...(value && expression(value)) };
}

/** A declared type. That of a function is read as its signature, so that an added optional parameter is seen as one. */
function typed(type: Token[] | undefined): Partial<Declaration> {
  if (type?.[0]?.text !== "(" || type[1]?.text !== "=>") return { type };
  return { ...signature(type, []), type: type.slice(2) };
}

/** Splits `a = 1, b = 2`, but not at a comma in JSX text. */
function declarators(tokens: Token[]): Token[][] {
  const parts: Token[][] = [];
  for (const part of split(tokens)) {
    const previous = parts.at(-1);
    const isNew = part.length === 1 ? previous?.length === 1 : /^[=:]$/.test(part[1]?.text ?? "");
    if (isNew || !previous) parts.push(part);
    else for (const token of [new Token(","), ...part]) previous.push(token);
  }
  return parts;
}

function variable(tokens: Token[]): Declaration[] {
  const [declared, value = []] = cut(tokens, "=");
  const [[target], type] = cut(declared, ":");
  const kind = value[0]?.text === "require" ? "import" : "value";
  if (!target?.inner) return [{ name: nameOf(target), kind, code: tokens, exposed: false, type, ...assigned(value) }];
  const names = split(target.inner).map((part) => cut(part, "=")[0].findLast(isWord)?.text ?? "");
  return names.map((name, index) => ({ name, kind, code: index ? [] : tokens, exposed: false }));
}

function assigned(value: Token[]): Partial<Declaration> {
  const isObject = value[0]?.text === "{" && (value.length === 1 || /^(?:as|satisfies)$/.test(value[1]?.text ?? ""));
  return isObject
    ? { ...container(value.slice(0, 1), "object"), kind: "value", code: value.slice(1) }
    : expression(value);
}

/** A statement without its `export`, if it declares something. */
function declare(tokens: Token[], modifiers: string[], code: Token[]): Declaration[] | undefined {
  const [keyword, second] = tokens;
  const named = tokens.slice(1, 3).find(isWord);
  const base = { name: named?.text ?? "", kind: "type" as const, code, exposed: false };
  const header = code.slice(0, -1);
  switch (keyword?.text) {
    case "function":
      return [{ ...base, ...signature(tokens.slice(second?.text === "*" ? 3 : named ? 2 : 1), modifiers) }];
    case "class":
    case "interface":
    case "enum":
      return [{ ...base, ...container(tokens, keyword.text), code: header }];
    case "const":
    case "let":
    case "var":
      return second?.text === "enum"
        ? declare(tokens.slice(1), modifiers, code)
        : declarators(tokens.slice(1)).flatMap(variable);
    case "type": {
      const [head, type] = cut(tokens, "=");
      if (!isWord(second) || !type) return undefined;
      const shape =
        type.length === 1 && type[0]?.text === "{" ? { ...container(type, "interface"), code: head } : typed(type);
      return [{ ...base, ...shape, kind: "type", alias: type, typeParameters: typeParameters(head.slice(2)) }];
    }
    case "namespace":
    case "module":
    case "global": {
      if (tokens.at(-1)?.text !== "{" || second?.text === ".") return undefined;
      const ambient = modifiers.includes("declare");
      const members = outlineModule(tokens.at(-1)?.inner ?? [], ambient);
      return [{ ...base, name: second?.inner ? "global" : nameOf(second), code: header, members, exposed: ambient }];
    }
  }
  return undefined;
}

/** The name that `exports.name = …` or `module.exports = …` assigns to, the latter being `default`. */
function commonJsName(target: Token[]): string | undefined {
  if (target.length > 5) return undefined;
  const path = target.map((token) => (token.inner ? `.${nameOf(token.inner[0])}` : token.text)).join("");
  return path === "module.exports" ? "default" : path.match(/^(?:module\.)?exports\.([^.]+)$/)?.[1];
}

/** Only a fragment has a method outside a class. */
const isMethod = ([name, list, next]: Token[]): boolean =>
  list?.text === "(" &&
  /^[:{]$/.test(next?.text ?? "") &&
  !/^(?:if|for|while|switch|catch|with|await)$/.test(nameOf(name));

/** `Type.prototype.name = …`, or `object.name = function …`. */
const isMethodOf = (target: Token[], value: Token[]): boolean =>
  target.length === 5
    ? target[2]?.text === "prototype"
    : target.length === 3 && target[1]?.text === "." && !!expression(value).parameters;

function outlineModule(tokens: Token[], ambient: boolean): Declaration[] {
  const declarations: Declaration[] = [];
  const aliases: [local: string, exported: string][] = [];
  const exportValue = (name: string, value: Token[], code: Token[]) => {
    if (value.length === 1 && /^(?!(?:true|false|null)$)[A-Za-z_$]/.test(value[0]?.text ?? ""))
      aliases.push([nameOf(value[0]), name]);
    else declarations.push({ name, kind: "value", code, exposed: true, ...assigned(value) });
  };
  for (const code of statements(tokens, begins)) {
    const { modifiers, rest } = takeModifiers(withoutAnnotations(code), MODIFIERS);
    const exported = code[0]?.text === "export" || modifiers.includes("export");
    const declared = declare(rest, modifiers, code);
    const [target, value] = declared ? [rest] : cut(rest, "=");
    const assignedName = value && commonJsName(target);
    if (declared) {
      for (const each of declared) {
        each.exposed ||= exported || ambient;
        if (modifiers.includes("default")) Object.assign(each, { name: each.name || "default", exposedAs: "default" });
        declarations.push(each);
      }
    } else if (code[0]?.text === "import" && code[1]?.text !== "(") {
      declarations.push(unnamed("import", code));
    } else if (exported && /^(?:default|=)$/.test(code[1]?.text ?? "")) {
      exportValue("default", code.slice(2), code);
    } else if (exported) {
      const [list, source] = cut(code.slice(1), "from");
      const names = list.find((token) => token.inner)?.inner;
      for (const item of names ? split(names) : [list]) {
        const name = item.at(-1)?.text === "*" ? `* from ${nameOf(source?.[0])}` : nameOf(item.at(-1));
        if (source) declarations.push({ name, kind: "import", code: [...item, ...source], exposed: true });
        else aliases.push([nameOf(item.at(item.length > 2 ? -3 : -1)), name]);
      }
    } else if (assignedName === "default" && value?.length === 1 && value[0]?.text === "{") {
      for (const part of split(value[0].inner ?? [])) {
        if (part.length === 1 || part[1]?.text === ":")
          exportValue(nameOf(part[0]), part.length === 1 ? part : part.slice(2), part);
        else declarations.push(member(part, "object"));
      }
    } else if (isMethod(rest)) {
      declarations.push(member(code, "class"));
    } else if (assignedName && value) {
      exportValue(assignedName, value, code);
    } else if (value && isMethodOf(target, value)) {
      const name = nameOf(target.at(-1));
      const method: Declaration = { name, kind: "value", code, exposed: name[0] !== "_", ...expression(value) };
      declarations.push({ name: nameOf(target[0]), kind: "scope", code: [], exposed: false, members: [method] });
    } else {
      const [object, , name] = rest[2]?.text === "defineProperty" ? (rest[3]?.inner ?? []) : [];
      if (object?.text === "exports" && name?.text !== '"__esModule') aliases.push(["", nameOf(name)]);
      declarations.push(unnamed("statement", code));
    }
  }
  return hideImplementations(exposeAliases(declarations, aliases));
}

/** Callers see a function's overloads, and not the signature that implements them. */
function hideImplementations(declarations: Declaration[]): Declaration[] {
  const hasBody = ({ code, type }: Declaration) => code.at(-1)?.text === "{" && code.at(-1) !== type?.at(-1);
  for (const [index, each] of declarations.entries()) {
    const previous = declarations[index - 1];
    if (previous?.name === each.name && previous.parameters && !hasBody(previous) && hasBody(each))
      each.exposed = false;
  }
  return declarations;
}

function exposeAliases(declarations: Declaration[], aliases: [string, string][]): Declaration[] {
  const byName = Map.groupBy(aliases.length > 0 ? declarations : [], (declaration) => declaration.name);
  for (const [local, name] of aliases) {
    const found = local ? byName.get(local) : undefined;
    if (found && !found[0]?.exposed) for (const each of found) Object.assign(each, { exposed: true, exposedAs: name });
    else
      declarations.push({
        parameters: found?.[0]?.parameters,
        name,
        kind: "import",
        code: [new Token(local)],
        exposed: true,
      });
  }
  return declarations;
}

export const typescript: Language = {
  syntax: SYNTAX.script,
  outline(tokens, { path }) {
    const isGlobalTypes =
      /\.d\.[cm]?ts$/.test(path) && !tokens.some(({ text }) => text === "export" || text === "import");
    return outlineModule(tokens, isGlobalTypes);
  },
};
