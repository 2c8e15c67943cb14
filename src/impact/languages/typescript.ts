/** TypeScript and JavaScript, as ES modules or CommonJS. */
import { type Declaration, implied, type Language, unnamed } from "../code/outline.ts";
import { SYNTAX } from "../code/syntax.ts";
import { cut, isWord, split, statements, Token } from "../code/tokens.ts";
import { npmPackaging } from "../packages/npm.ts";
import { typeParameters, withoutAnnotations } from "./shared.ts";
import { importsIn, localName, required } from "./typescript-imports.ts";
import {
  assigned,
  begins,
  container,
  expression,
  hideImplementations,
  member,
  nameOf,
  signature,
  takeModifiers,
  typed,
} from "./typescript-members.ts";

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
  const from = required(value);
  const kind = from ? "import" : "value";
  if (!target?.inner)
    return [{ name: nameOf(target), kind, code: tokens, exposed: false, type, from, ...assigned(value) }];
  const names = split(target.inner).map((part) => cut(part, "=")[0].findLast(isWord)?.text ?? "");
  return names.map((name, index) => ({
    name,
    kind,
    code: index ? [] : tokens,
    exposed: false,
    from: from && { ...from, name },
  }));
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
      return [
        {
          ...base,
          ...container(tokens, keyword.text),
          code: header,
          restrictions: modifiers.filter((word) => word === "abstract"),
        },
      ];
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
    else declarations.push({ name, kind: "value", code, exposed: true, from: required(value), ...assigned(value) });
  };
  for (const code of statements(tokens, begins)) {
    const { modifiers, rest } = takeModifiers(withoutAnnotations(code));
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
        const from = { module: nameOf(source?.[0]), name: localName(item) };
        if (source) declarations.push({ name, kind: "import", code: [...item, ...source], exposed: true, from });
        else aliases.push([from.name, name]);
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
      declarations.push({ ...implied("scope", nameOf(target[0]), false), members: [method] });
    } else {
      const [object, , name] = rest[2]?.text === "defineProperty" ? (rest[3]?.inner ?? []) : [];
      if (object?.text === "exports" && name?.text !== '"__esModule') aliases.push(["", nameOf(name)]);
      declarations.push(unnamed("statement", code));
    }
  }
  return hideImplementations(exposeAliases(declarations, aliases));
}

function exposeAliases(declarations: Declaration[], aliases: [string, string][]): Declaration[] {
  if (aliases.length === 0) return declarations;
  const byName = Map.groupBy(declarations, (declaration) => declaration.name);
  const imports = importsIn(declarations);
  for (const [local, name] of aliases) {
    const found = local ? byName.get(local) : undefined;
    if (found && !found[0]?.exposed) for (const each of found) Object.assign(each, { exposed: true, exposedAs: name });
    else {
      const from = found ? found[0]?.from : imports.get(local);
      declarations.push({
        ...implied("import", name),
        parameters: found?.[0]?.parameters,
        code: [new Token(local)],
        from,
      });
    }
  }
  return declarations;
}

export const typescript: Language = {
  syntax: SYNTAX.script,
  structural: true,
  packaging: npmPackaging,
  outline(tokens, { path }) {
    const isGlobalTypes =
      /\.d\.[cm]?ts$/.test(path) && !tokens.some(({ text }) => text === "export" || text === "import");
    return outlineModule(tokens, isGlobalTypes);
  },
};
