import { type Declaration, implied, type Language, type Parameter, unnamed } from "../code/outline.ts";
import { SYNTAX } from "../code/syntax.ts";
import { cut, isString, isWord, split, statements, type Token } from "../code/tokens.ts";

const isPublic = (name: string): boolean => /^\p{Lu}/u.test(name);

const lines = (tokens: Token[]): Token[][] =>
  statements(tokens, (token, current) => {
    const last = current.at(-1);
    return token.indent >= 0 && (isWord(last) || isString(last) || !!last?.isGroup);
  });

/** In `a, b int` both are ints; in `int, error` neither has a name. */
function parameters(list: Token[]): Parameter[] {
  const parts = split(list);
  const named = parts.some(
    ([first, second]) =>
      isWord(first) && second && second.text !== "." && !/^(?:chan|func|map|interface|struct)$/.test(first?.text ?? ""),
  );
  let type: Token[] = [];
  return parts
    .toReversed()
    .map((part) => {
      if (!named || part.length > 1) type = named ? part.slice(1) : part;
      return { name: named ? (part[0]?.text ?? "") : "", type, rest: type[0]?.text === "..." };
    })
    .reverse();
}

/** Reads `[T any](parameters) results`. */
function signature(tokens: Token[]): Partial<Declaration> {
  const generic = tokens[0]?.text === "[";
  const [list, ...results] = generic ? tokens.slice(1) : tokens;
  const types =
    results[0]?.text === "(" ? parameters(results[0].inner ?? []).flatMap(({ type = [] }) => type) : results;
  const typeParameters = generic ? parameters(tokens[0]?.inner ?? []).map(({ name }) => name) : [];
  return { kind: "function", parameters: () => parameters(list?.inner ?? []), type: types, typeParameters };
}

function func(code: Token[]): Declaration {
  const receiver = code[1]?.inner;
  const hasBody = code.at(-1)?.text === "{" && !/^(?:interface|struct)$/.test(code.at(-2)?.text ?? "");
  const [first, ...rest] = code.slice(receiver ? 2 : 1, hasBody ? -1 : undefined);
  const name = first?.text ?? "";
  const declaration: Declaration = { name, kind: "function", code, exposed: isPublic(name), ...signature(rest) };
  // A value of the type loses the method, and with it any interface that asks for it.
  declaration.restrictions = receiver?.some(({ text }) => text === "*") ? ["pointer receiver"] : [];
  const owner = receiver?.findLast(isWord)?.text;
  return owner ? { ...implied("scope", owner, isPublic(owner)), members: [declaration] } : declaration;
}

/** Reads `A, B Type = values`, for fields, constants and variables. */
function values(code: Token[]): Declaration[] {
  const declared = cut(code, "=")[0].filter((token) => !isString(token));
  const embedded = declared[0]?.text === "*" || declared[1]?.text === ".";
  const parts = embedded ? [declared.filter(isWord).slice(-1)] : split(declared);
  const type = parts.at(-1)?.slice(1);
  return parts.map(([first], index) => {
    const name = first?.text ?? "";
    return {
      name,
      kind: "value",
      code: index ? [] : code,
      exposed: isPublic(name),
      type: type?.length ? type : undefined,
    };
  });
}

function type(code: Token[]): Declaration {
  const name = code[0]?.text ?? "";
  const base = { name, kind: "type" as const, code, exposed: isPublic(name) };
  const form = code.at(-2)?.text;
  const body = lines(code.at(-1)?.inner ?? []);
  if (form === "struct") {
    const members = body.flatMap(values).map((field) => ({ ...field, getter: true }));
    const bases = members.flatMap((field) => (field.type ? [] : field.name));
    return { ...base, code: code.slice(0, -1), members, bases };
  }
  if (form === "interface" && body.length > 0) {
    const members = body.flatMap((line): Declaration[] => {
      const method = line[1]?.text === "(" && { name: line[0]?.text ?? "", ...signature(line.slice(1)) };
      const [first] = values(line);
      return first ? [{ ...first, ...method }] : [];
    });
    // Nobody outside can implement an interface with an unexported method.
    if (members.every(({ exposed }) => exposed)) for (const member of members) member.demands = "implementing";
    return { ...base, code: code.slice(0, -1), members };
  }
  if (code[1]?.text === "func") return { ...base, ...signature(code.slice(2)), kind: "type" };
  return code[1]?.text === "=" ? { ...base, alias: code.slice(2) } : { ...base, type: code.slice(1) };
}

export const go: Language = {
  syntax: SYNTAX.go,
  spans: "folder",
  internal: /(?:^|\/)internal\//,
  outline(tokens) {
    const declarations = lines(tokens).flatMap((code): Declaration[] => {
      const specs = () => (code[1]?.text === "(" ? lines(code[1].inner ?? []) : [code.slice(1)]);
      switch (code[0]?.text) {
        case "func":
          return [func(code)];
        case "type":
          return specs().map(type);
        case "const":
        case "var":
          return specs().flatMap(values);
        case "import":
          return specs().map((spec) => unnamed("import", spec));
        case "package":
          return [{ name: `package ${code[1]?.text}`, kind: "import", code, exposed: true }];
        default:
          return [unnamed("statement", code)];
      }
    });
    if (declarations.some(({ name }) => name === "package main")) for (const each of declarations) each.exposed = false;
    return declarations;
  },
};
