import type { Syntax } from "./syntax.ts";
import type { Token } from "./tokens.ts";

export interface Parameter {
  name: string;
  type?: Token[];
  /** Its default value. */
  value?: Token[];
  optional?: boolean;
  /** It takes any number of arguments. */
  rest?: boolean;
  /** How callers may pass it; without this, by position alone. */
  passed?: "by name" | "either way";
}

/** One thing that a source file declares, in terms that are the same for every language. */
export interface Declaration {
  /** Empty for a statement. */
  name: string;
  /** A `scope`, such as a namespace or an `impl` block, only holds members. */
  kind: "function" | "type" | "value" | "scope" | "import" | "statement" | "test";
  /** Its own tokens, without its members'. */
  code: Token[];
  /** Other modules can use it, provided that they can use what holds it. */
  exposed: boolean;
  /** The name that they use, where it differs. `*` begins the name of a re-export of everything. */
  exposedAs?: string;
  members?: Declaration[];
  /** Called only if the declaration has changed, which few have. */
  parameters?: () => Parameter[];
  /** What it returns, holds or stands for. */
  type?: Token[];
  /** The type that may be written in place of its name. */
  alias?: Token[];
  typeParameters?: string[];
  bases?: string[];
  /** Modifiers that callers depend on, such as `async` and `static`. */
  modifiers?: string[];
  /** Words that break some user when they are added, such as `final`, a checked exception or a bound. */
  restrictions?: string[];
  /** Words that break some user when they are removed, such as `virtual`. */
  abilities?: string[];
  /** It is written as a method but read as a value. */
  getter?: boolean;
  /** Whoever implements its owner must supply it; or whoever builds or matches its owner must name it. */
  demands?: "implementing" | "naming";
  /** It overrides a member that is still there without it. */
  overrides?: boolean;
}

export interface Language {
  syntax: Syntax;
  outline(tokens: Token[], file: { path: string; partial?: boolean }): Declaration[];
  /** A module is a folder, and a declaration may move between its files. */
  spansFolder?: boolean;
  /** Nothing enforces its type annotations. */
  hintsOnly?: boolean;
  /** Paths of modules that only their own project may use. */
  internal?: RegExp;
}

/** The declarations of one name: several, if it is overloaded. */
export interface Entry {
  /** With its owners, as in `Client.send`. */
  name: string;
  /** The key of the type that holds it. */
  owner?: string;
  declarations: Declaration[];
  exposed: Declaration[];
}

/** Entries by the qualified name that other modules know them by. */
export type Outline = Map<string, Entry>;

const within = (prefix: string | undefined, name: string): string =>
  prefix && name ? `${prefix}.${name}` : prefix || name;

export function indexOutline(declarations: Declaration[]): Outline {
  const outline: Outline = new Map();
  const add = (declaration: Declaration, reachable: boolean, owner?: string, ownerName?: string) => {
    const key = within(owner, declaration.exposedAs ?? declaration.name);
    const name = within(ownerName, declaration.name);
    const entry = outline.getOrInsert(key, { name, owner, declarations: [], exposed: [] });
    entry.declarations.push(declaration);
    const exposed = reachable && declaration.exposed;
    if (exposed && declaration.kind !== "scope") entry.exposed.push(declaration);
    for (const member of declaration.members ?? []) add(member, exposed, key, name);
  };
  for (const declaration of declarations) add(declaration, true);
  return outline;
}

/** A last brace may instead be the type of the result. */
export const hasBody = ({ code, type }: Declaration): boolean =>
  code.at(-1)?.text === "{" && code.at(-1) !== type?.at(-1);

export const unnamed = (kind: Declaration["kind"], code: Token[]): Declaration => ({
  name: "",
  kind,
  code,
  exposed: false,
});

/** One that other code gives rise to, such as a default constructor. */
export function implied(kind: Declaration["kind"], name: string, exposed = true): Declaration {
  return { name, kind, code: [], exposed };
}
