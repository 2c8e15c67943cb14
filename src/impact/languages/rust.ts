import { type Declaration, implied, type Language, type Parameter, unnamed } from "../code/outline.ts";
import { SYNTAX } from "../code/syntax.ts";
import { cut, flatten, isString, isWord, spell, split, statements, type Token } from "../code/tokens.ts";
import { cargoPackaging } from "../packages/cargo.ts";
import { baseNames, followsBlock, takeAngles, typeParameters } from "./shared.ts";

const UNPROMISED = /doc \( hidden|(?:\[|::) unstable\b|\[ cfg \( feature = "(?:_|unstable)/;

/** Splits an item into its attributes, its visibility and the rest. */
function item(code: Token[]) {
  let at = 0;
  while (code[at]?.text === "#") at += code[at + 1]?.text === "!" ? 3 : 2;
  const attributes = spell(code.slice(0, at));
  const isPub = code[at]?.text === "pub";
  const restricted = isPub && /^(?:crate|super|self|in)$/.test(code[at + 1]?.inner?.[0]?.text ?? "");
  const exposed = isPub && !restricted && !UNPROMISED.test(attributes);
  return { attributes, exposed, rest: code.slice(at + Number(isPub) + Number(restricted)) };
}

function parameter(tokens: Token[]): Parameter {
  const [pattern, type] = cut(item(tokens).rest, ":");
  // `mut self` binds differently, but is called like `self`.
  return {
    name: pattern.findLast(isWord)?.text ?? "",
    type: type ?? pattern.slice(pattern[0]?.text === "mut" ? 1 : 0),
  };
}

function fields(body: Token | undefined, allExposed: boolean, open: boolean): Declaration[] {
  const members = split(body?.inner ?? []).map((code, index): Declaration => {
    const { exposed, rest } = item(code);
    const [[name], type] = body?.text === "{" ? cut(rest, ":") : [[], rest];
    return {
      name: name?.text ?? String(index),
      kind: "value",
      code,
      exposed: exposed || allExposed,
      type,
      getter: true,
    };
  });
  if (!open && members.every(({ exposed }) => exposed)) for (const member of members) member.demands = "naming";
  return members;
}

function variant(code: Token[], open: boolean): Declaration {
  const { attributes, rest } = item(code);
  const members = fields(rest[1]?.inner && rest[1], true, attributes.includes("non_exhaustive"));
  const own = rest[1]?.inner ? code.slice(0, -1) : code;
  return {
    name: rest[0]?.text ?? "",
    kind: "value",
    code: own,
    exposed: true,
    members,
    restrictions: attributes.includes("non_exhaustive") ? ["non_exhaustive"] : [],
    demands: open ? undefined : "naming",
  };
}

/** The names that a `use` tree brings in. */
const used = (tree: Token[], parents: string[] = []): Pick<Declaration, "name" | "from">[] =>
  split(tree).flatMap((item) => {
    const [written, alias] = cut(item, "as");
    const words = written.filter((token) => isWord(token) || token.text === "*").map(({ text }) => text);
    const path = [...parents, ...words];
    const group = written.at(-1)?.inner;
    if (group) return used(group, path);
    if (path.at(-1) === "self") path.pop();
    const from = { name: path.pop() ?? "", module: path.join("::") };
    return { name: from.name === "*" ? `* from ${path.at(-1)}` : (alias?.[0]?.text ?? from.name), from };
  });

/** The traits that `T: A + B` asks for. */
const traitsIn = (clause: Token[]): string[] =>
  split(cut(clause, ":")[1] ?? [], "+").flatMap((bound) => (isWord(bound[0]) ? baseNames(cut(bound, "(")[0]) : []));

/** The traits that a function asks of its type parameters, in either place that they may stand. */
const bounds = (signature: Token[]): string[] =>
  [takeAngles(signature)[0], cut(signature, "where")[1] ?? []].flatMap((list) => split(list).flatMap(traitsIn));

const implementation = (trait: string, type: string, exposed: boolean, code: Token[] = []): Declaration => ({
  name: `${trait} for ${type}`,
  kind: "type",
  code,
  exposed,
});

function declare(code: Token[], inTrait: boolean, hidden: Set<string>): Declaration[] {
  const { attributes, exposed, rest } = item(code);
  if (/\[ (?:cfg \( (?:all \( )?|\w+ :: )?(?:test|bench)\b/.test(attributes)) return [unnamed("test", code)];
  const start = rest.findIndex(
    (token, index) =>
      !isString(token) &&
      !/^(?:async|unsafe|default|extern)$/.test(token.text) &&
      !(token.text === "const" && /^(?:fn|unsafe|async|extern)$/.test(rest[index + 1]?.text ?? "")),
  );
  const [keyword, ...tail] = rest.slice(start);
  const name = tail.find((token) => isWord(token) && !/^(?:mut|r)$/.test(token.text))?.text ?? "";
  const body = tail.at(-1)?.text === "{" ? tail.at(-1) : undefined;
  const base = {
    name,
    kind: "type" as const,
    code,
    exposed: exposed || inTrait,
    typeParameters: typeParameters(tail.slice(1)),
  };
  const holder = { ...base, code: body ? code.slice(0, -1) : code };
  const [afterName] = cut(takeAngles(tail.slice(1, body && -1))[1], "where");
  const open = attributes.includes("non_exhaustive");
  const demands = inTrait && !body && !cut(tail, "=")[1] ? "implementing" : undefined;
  switch (keyword?.text) {
    case "fn": {
      const qualifiers = flatten(rest.slice(0, start));
      const only = (word: string) => qualifiers.filter((each) => each === word);
      const parameters = () => split(afterName[0]?.inner ?? []).map(parameter);
      const restrictions = [...only("unsafe"), ...bounds(tail.slice(1, body && -1))];
      const marks = { modifiers: only("async"), abilities: only("const"), restrictions };
      return [{ ...base, kind: "function", parameters, type: afterName.slice(2), ...marks, demands }];
    }
    case "struct":
    case "union":
    case "enum": {
      const members =
        keyword.text === "enum"
          ? split(body?.inner ?? []).map((each) => variant(each, open))
          : fields(body ?? afterName[0], false, open);
      const derived = [...attributes.matchAll(/derive \( ([^()]*)\)/g)].flatMap(
        ([, list = ""]) => list.match(/\w+(?= ,| $)/g) ?? [],
      );
      if (!exposed) hidden.add(name);
      // Nobody outside could build or match a struct that has a private field.
      const restrictions = open && members.every((member) => member.exposed) ? ["non_exhaustive"] : [];
      return [{ ...holder, members, restrictions }, ...derived.map((trait) => implementation(trait, name, exposed))];
    }
    case "trait":
      if (!exposed) hidden.add(name);
      return [{ ...holder, members: outlineItems(body?.inner ?? [], true), restrictions: traitsIn(afterName) }];
    case "mod":
      return [body ? { ...holder, members: outlineItems(body.inner ?? [], false) } : { ...base, kind: "import" }];
    case "impl": {
      const [first, second] = cut(cut(takeAngles(tail.slice(0, -1))[1], "where")[0], "for");
      const [type = ""] = baseNames(second ?? first);
      const members = outlineItems(body?.inner ?? [], false);
      if (!second) return [{ ...holder, name: type, kind: "scope", exposed: true, members }];
      for (const member of members) member.exposed ||= member.kind === "type";
      return [{ ...implementation(baseNames(first)[0] ?? "", type, true, holder.code), members }];
    }
    case "type":
      return [{ ...base, type: cut(tail, "=")[1], alias: cut(tail, "=")[1], demands }];
    case "const":
    case "static":
      return [{ ...base, kind: "value", type: cut(cut(tail, "=")[0], ":")[1], demands }];
    case "use":
      return used(tail).map(({ name, from }) => ({ ...implied("import", name, exposed), from }));
    case "macro_rules":
      return [{ ...base, kind: "function", exposed: attributes.includes("macro_export"), global: true }];
    default: {
      // Macros such as `cfg_if!` wrap modules and re-exports.
      const wrapped = tail[0]?.text === "!" ? outlineItems(body?.inner ?? [], false) : [];
      return [unnamed("statement", code), ...wrapped.filter(({ kind }) => kind === "import")];
    }
  }
}

function outlineItems(tokens: Token[], inTrait: boolean): Declaration[] {
  const hidden = new Set<string>();
  const declarations = statements(tokens, followsBlock).flatMap((code) => declare(code, inTrait, hidden));
  for (const each of declarations) {
    const isImpl = each.kind === "scope" || each.name.includes(" for ");
    if (isImpl && each.name.split(" for ").some((name) => hidden.has(name))) each.exposed = false;
  }
  return declarations;
}

export const rust: Language = {
  syntax: SYNTAX.rust,
  packaging: cargoPackaging,
  internal: /(?:^|\/)(?:main\.rs$|bin\/)/,
  outline: (tokens) => outlineItems(tokens, false),
};
