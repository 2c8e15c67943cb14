/** A lexer that is good enough for any language: it drops comments, keeps strings whole and nests brackets. */
import type { Syntax } from "./syntax.ts";
import { CLOSERS, isWordCode, Token } from "./tokens.ts";

const MAX_DEPTH = 100;
/** Blocks down to a method of a class in a namespace are read on demand. Each such level passes over its text once more. */
const LAZY_DEPTH = 3;

const OPERATOR = /\.\.\.|[=!]==?|[=-]>|::|:=|<=|&&|\|\||\?\?|\?\.|\*\*/y;
const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const BEFORE_REGEX = /(?:^|[=,:;!?&|*%~^({[]|=>|\breturn|\bcase)\s*$/;
const BRACE_OR_LITERAL = /[{}"'`/#<-]/g;

const matches = (pattern: RegExp, source: string, at: number): boolean => {
  pattern.lastIndex = at;
  return pattern.test(source);
};

/** Finds where comments and strings end. */
class Scanner {
  /** A quote or slash may never be closed, as in JSX text. Trying each later one on its line would be quadratic. */
  readonly #unclosedUntil = new Map<string, number>();

  constructor(
    readonly source: string,
    readonly syntax: Syntax,
  ) {}

  /** 0 if no comment begins there. */
  commentEnd(at: number): number {
    const { starts, pattern } = this.syntax.comment;
    return starts.includes(this.source[at] as string) && matches(pattern, this.source, at) ? pattern.lastIndex : 0;
  }

  /** 0 if no string or regular expression begins there. */
  literalEnd(at: number): number {
    const { source, syntax } = this;
    const first = source[at] as string;
    if (syntax.script && first === "`") return templateEnd(source, at);
    const isRegex = syntax.script && first === "/" && BEFORE_REGEX.test(source.slice(Math.max(0, at - 40), at));
    if (!isRegex && !syntax.string.starts.includes(first)) return 0;
    if (at < (this.#unclosedUntil.get(first) ?? 0)) return 0;
    const pattern = isRegex ? REGEX : syntax.string.pattern;
    if (matches(pattern, source, at)) return pattern.lastIndex;
    // Where an apostrophe may mark a lifetime, its pattern gives up after a few characters.
    if (first === '"' || syntax.script) this.#unclosedUntil.set(first, source.indexOf("\n", at) + 1 || source.length);
    return 0;
  }

  /** Where the brace that closes the one at `start` is. */
  blockEnd(start: number): number {
    let depth = 0;
    for (let at = start; matches(BRACE_OR_LITERAL, this.source, at); ) {
      at = BRACE_OR_LITERAL.lastIndex - 1;
      const character = this.source[at];
      if (character === "{") depth++;
      else if (character === "}" && --depth === 0) return at;
      at = this.commentEnd(at) || this.literalEnd(at) || at + 1;
    }
    return this.source.length;
  }
}

function templateEnd(source: string, start: number): number {
  const open = ["`"];
  let at = start + 1;
  for (; at < source.length && open.length > 0; at++) {
    const character = source[at];
    const inText = open.at(-1) === "`";
    if (character === "\\") at++;
    else if (character === (inText ? "`" : "}")) open.pop();
    else if (inText ? character === "{" && source[at - 1] === "$" : character === "{" || character === "`") {
      open.push(character as string);
    }
  }
  return at;
}

/** A literal's content after one `"`, so that the choice of quotes makes no difference. */
function stringToken(literal: string): string {
  const quotes = literal.length > 5 && literal[0] === literal[1] ? 3 : 1;
  const content = literal.slice(quotes, -quotes);
  return `"${content.includes("\\") ? content.replace(/\\(?=['"])/g, "") : content}`;
}

/**
 * It accepts anything, in time that grows with the length alone. In a `fragment`, whose closing brackets may be
 * missing, a word that stands as far left as the line that opened a bracket closes it.
 */
export const tokenize = (source: string, syntax: Syntax, fragment = false): Token[] =>
  read(source, syntax, fragment, 0);

function read(source: string, syntax: Syntax, fragment: boolean, depth: number): Token[] {
  const scanner = new Scanner(source, syntax);
  const top: Token[] = [];
  const open: { closer?: string; lineIndent: number; outer: Token[] }[] = [];
  let tokens = top;
  let lineStart = 0;
  let lineIndent = 0;
  let fresh = depth === 0;
  for (let at = 0, end = 1; at < source.length; at = end++) {
    const code = source.charCodeAt(at);
    if (code <= 32 || code === 160) {
      if (code !== 10) continue;
      fresh = source[at - 1] !== "\\" || tokens.at(-1)?.text !== "\\";
      if (!fresh) tokens.pop();
      lineStart = end;
      continue;
    }
    const indent = fresh ? at - lineStart : -1;
    if (fresh) lineIndent = indent;
    const character = source[at] as string;
    if (isWordCode(code)) {
      while (end < source.length && isWordCode(source.charCodeAt(end))) end++;
      while (fragment && fresh && (open.at(-1)?.lineIndent ?? -1) >= indent) tokens = open.pop()?.outer ?? top;
      tokens.push(new Token(source.slice(at, end), indent));
    } else if (character === "{" && depth < LAZY_DEPTH && !fragment) {
      end = scanner.blockEnd(at) + 1;
      const block = source.slice(at + 1, end - 1);
      tokens.push(new Token("{", indent, () => read(block, syntax, false, depth + 1), block));
    } else if ((character === "(" || character === "[" || character === "{") && open.length < MAX_DEPTH) {
      open.push({ closer: CLOSERS[character], lineIndent, outer: tokens });
      const inner: Token[] = [];
      tokens.push(new Token(character, indent, inner));
      tokens = inner;
    } else if (character === open.at(-1)?.closer) {
      tokens = open.pop()?.outer ?? top;
    } else if (character === "," || character === ";") {
      tokens.push(new Token(character, indent));
    } else {
      end = scanner.commentEnd(at);
      if (end) continue;
      const literalEnd = scanner.literalEnd(at);
      end = literalEnd || (matches(OPERATOR, source, at) ? OPERATOR.lastIndex : at + 1);
      const text = source.slice(at, end);
      tokens.push(new Token(literalEnd ? stringToken(text) : text === '"' ? "'" : text, indent));
    }
    fresh = false;
  }
  return top;
}
