/** Pieces of grammar that several languages have in common. */
import { cut, isWord, split, type Token } from "../code/tokens.ts";

/** Drops leading `@Name(…)` decorators and annotations. */
export function withoutAnnotations(tokens: Token[]): Token[] {
  let at = 0;
  while (tokens[at]?.text === "@" && tokens[at + 1]?.text !== "interface") {
    at += 2;
    while (tokens[at]?.text === ".") at += 2;
    if (tokens[at]?.text === "(") at++;
  }
  return at ? tokens.slice(at) : tokens;
}

/** Splits off a leading `<…>`. */
export function takeAngles(tokens: Token[]): [inside: Token[], rest: Token[]] {
  if (tokens[0]?.text !== "<") return [[], tokens];
  const [inside, rest = []] = cut(tokens.slice(1), ">");
  return [inside, rest];
}

/** The names in a leading `<T, U extends V>`. Rust's lifetimes are none of them. */
export const typeParameters = (tokens: Token[]): string[] =>
  tokens[0]?.text !== "<"
    ? []
    : split(takeAngles(tokens)[0]).flatMap(([first]) => (first && isWord(first) ? [first.text] : []));

/** The last word of each type in a list, without its arguments. */
export const baseNames = (list: Token[] = []): string[] =>
  split(list).flatMap((base) => cut(base, "<", "=")[0].findLast(isWord)?.text ?? []);

/** In a language with semicolons, a block ends a declaration unless it is part of a value. */
export function followsBlock(token: Token, current: Token[]): boolean {
  return (
    current.at(-1)?.text === "{" &&
    (isWord(token) || /^[@#[<(~]$/.test(token.text)) &&
    !/^(?:else|catch|finally|as)$/.test(token.text)
  );
}
