/** Expands a command's words as far as its own text allows. */
import type { SyntaxNode, Word, WordPart } from "unbash";

/** Stands for what only running the command would tell. */
export const UNKNOWN = "*";

export interface Expansions {
  variable(name: string): string | undefined;
  /** Reads the commands in a substitution, and returns what they print if that is known. */
  substitute(node: SyntaxNode): string | undefined;
}

/** Variables that are built from one another can double in length at each step. */
const MAX_VALUE_LENGTH = 1 << 20;

export function expandParts(parts: readonly WordPart[], known: Expansions): string {
  let value = "";
  for (const part of parts) value += expandPart(part, known) ?? UNKNOWN;
  return value.length > MAX_VALUE_LENGTH ? UNKNOWN : value;
}

function expandPart(part: WordPart, known: Expansions): string | undefined {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    // A shell passes `app/[id]/page.tsx` on as it is.
    case "Glob":
      return part.kind === "bracket" ? part.text : undefined;
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, known);
    case "SimpleExpansion":
      return known.variable(part.text.slice(1));
    case "ParameterExpansion":
      return part.operation || part.prefix || part.index ? undefined : known.variable(part.parameter);
    case "CommandExpansion":
    case "ProcessSubstitution":
      return known.substitute(part);
    default:
      return undefined;
  }
}

export const expandWord = (word: Word, known: Expansions): string =>
  word.parts ? expandParts(word.parts, known) : word.value;

/** The arguments that a word becomes: a bare variable is split at its spaces, and `{a,b}` gives one for each. */
export function expandArgument(word: Word, known: Expansions): string[] {
  const parts = word.parts ?? [];
  const braces = parts.findIndex((part) => part.type === "BraceExpansion" && /^\{[^{}$]*,[^{}$]*\}$/.test(part.text));
  if (braces >= 0) {
    const [head, tail] = [expandParts(parts.slice(0, braces), known), expandParts(parts.slice(braces + 1), known)];
    return (parts[braces]?.text.slice(1, -1) ?? "").split(",").map((choice) => head + choice + tail);
  }
  const value = expandWord(word, known);
  return /^\$\{?\w+\}?$/.test(word.text) ? value.split(/\s+/).filter(Boolean) : [value];
}
