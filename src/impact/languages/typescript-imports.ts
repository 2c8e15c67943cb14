/** Where the names of a TypeScript or JavaScript module come from. */
import type { Declaration } from "../code/outline.ts";
import { cut, split, type Token } from "../code/tokens.ts";
import { nameOf } from "./typescript-members.ts";

/** The `a` of `a`, `type a` and `a as b`. */
export const localName = (item: Token[]): string => nameOf(item.at(item.length > 2 ? -3 : -1));

/** Reads `require("module")` and `require("module").name`. */
export const required = ([callee, list, , member]: Token[]): Declaration["from"] =>
  callee?.text === "require" ? { module: nameOf(list?.inner?.[0]), name: member?.text ?? "*" } : undefined;

export function importsIn(declarations: Declaration[]): Map<string, Declaration["from"]> {
  const imports = new Map<string, Declaration["from"]>();
  for (const { code } of declarations.filter(({ code }) => code[0]?.text === "import")) {
    const [list, source] = cut(code.slice(1), "from");
    const module = nameOf(source?.[0]);
    for (const part of split(list)) {
      const named = part.at(-1)?.inner;
      for (const item of named ? split(named) : [part])
        imports.set(nameOf(item.at(-1)), { module, name: named || item.length > 2 ? localName(item) : "default" });
    }
  }
  return imports;
}
