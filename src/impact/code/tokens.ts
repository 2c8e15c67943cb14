/** A lexer that is good enough for any language: it drops comments, keeps strings whole and nests brackets. */

export interface Token {
  /** A word, an operator or an opening bracket. A string is `"` and then its content, however it was quoted. */
  text: string;
  /** Its column if it begins a line, else -1. */
  indent: number;
  /** What a bracket holds. */
  inner: Token[] | undefined;
}

/** Each pattern is sticky, and is tried where one of its `starts` characters stands. */
export interface Syntax {
  comment: { starts: string; pattern: RegExp };
  /** Its content is the first group that matched. */
  string: { starts: string; pattern: RegExp };
  /** It has JavaScript's template strings and regular expressions. */
  script?: boolean;
}

const MAX_DEPTH = 100;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const OPERATOR = /\.\.\.|[=!]==?|[=-]>|::|:=|<=|&&|\|\||\?\?|\?\.|\*\*|./sy;
const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const BEFORE_REGEX = /^(?:[=,:;!?&|+*%~^-]|[=!]==?|=>|&&|\|\||\?\?|return|typeof|case)$/;

const isWordCode = (code: number): boolean =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  (code >= 48 && code <= 57) ||
  code === 95 ||
  code === 36 ||
  (code > 160 && code !== 0xfeff);

export const isWord = (token: Token | undefined): boolean => !!token && isWordCode(token.text.charCodeAt(0));
export const isString = (token: Token | undefined): boolean => token?.text[0] === '"';
export const synthetic = (text: string, inner?: Token[]): Token => ({ text, indent: -1, inner });

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

/**
 * It accepts anything, in time that grows with the length alone. In a `fragment`, whose closing brackets may be
 * missing, a word that stands as far left as the line that opened a bracket closes it.
 */
export function tokenize(source: string, { comment, string, script }: Syntax, fragment = false): Token[] {
  const top: Token[] = [];
  const open: Token[] = [];
  let tokens = top;
  const openedAt: number[] = [];
  let lineStart = 0;
  let lineIndent = 0;
  let fresh = true;
  // A quote or slash that its line never closed, as in JSX text. Trying each later one again would be quadratic.
  let unclosed = "";
  for (let at = 0; at < source.length; ) {
    const code = source.charCodeAt(at);
    let end = at + 1;
    if (code <= 32 || code === 160 || code === 0xfeff) {
      if (code === 10) {
        fresh = source[at - (source[at - 1] === "\r" ? 2 : 1)] !== "\\" || tokens.at(-1)?.text !== "\\";
        if (!fresh) tokens.pop();
        lineStart = end;
        unclosed = "";
      }
      at = end;
      continue;
    }
    if (fresh) lineIndent = at - lineStart;
    let text = source[at] as string;
    let inner: Token[] | undefined;
    if (isWordCode(code)) {
      while (end < source.length && isWordCode(source.charCodeAt(end))) end++;
      text = source.slice(at, end);
      while (fragment && fresh && (openedAt[open.length - 1] ?? -1) >= lineIndent) {
        open.pop();
        tokens = open.at(-1)?.inner ?? top;
      }
    } else if (text === ")" || text === "]" || text === "}") {
      // A brace closes any parenthesis that a misread string left open, so the damage stays within one block.
      const index = open.findLastIndex((group) => group.text === "{" || CLOSERS[group.text] === text);
      if (CLOSERS[open[index]?.text ?? ""] === text) {
        open.length = index;
        tokens = open.at(-1)?.inner ?? top;
        fresh = false;
        at = end;
        continue;
      }
    } else if (text === "(" || text === "[" || text === "{") {
      if (open.length < MAX_DEPTH) inner = [];
    } else if (text !== "," && text !== ";") {
      if (comment.starts.includes(text) && matchAt(comment.pattern, source, at)) {
        at = comment.pattern.lastIndex;
        continue;
      }
      const literal = unclosed.includes(text) ? undefined : readLiteral(text, at);
      text = literal?.text ?? matchAt(OPERATOR, source, at)?.[0] ?? text;
      if (text === '"' && !literal) text = "'";
      end = literal?.end ?? at + text.length;
    }
    const token = { text, indent: fresh ? at - lineStart : -1, inner };
    tokens.push(token);
    if (inner) {
      openedAt[open.length] = lineIndent;
      open.push(token);
      tokens = inner;
    }
    fresh = false;
    at = end;
  }
  return top;

  function readLiteral(first: string, at: number): { text: string; end: number } | undefined {
    if (script && first === "`") {
      const end = templateEnd(source, at);
      return { text: `"${source.slice(at + 1, end - 1).replaceAll("\r", "")}`, end };
    }
    const isRegex = script && first === "/" && BEFORE_REGEX.test(tokens.at(-1)?.text ?? ";");
    if (!isRegex && !string.starts.includes(first)) return undefined;
    const match = matchAt(isRegex ? REGEX : string.pattern, source, at);
    if (!match) {
      // Where an apostrophe also marks a lifetime, the pattern gives up after a few characters.
      if (first !== "'" || script) unclosed += first;
      return undefined;
    }
    const content = match.findLast((group) => group !== undefined) ?? "";
    return { text: `"${content.replace(/\\(?=['"])|\r/g, "")}`, end: at + match[0].length };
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

export function sameTokens(first: Token[], second: Token[]): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) {
    const { text, inner } = first[index] as Token;
    const other = second[index] as Token;
    if (text !== other.text || (inner && !sameTokens(inner, other.inner ?? []))) return false;
  }
  return true;
}

/** The tokens in a row, without what formatters add and remove: semicolons, last commas, quotes on keys, wrapping parentheses. */
export function flatten(tokens: Token[], row: string[] = []): string[] {
  for (let index = 0; index < tokens.length; index++) {
    const { text, inner } = tokens[index] as Token;
    const next = tokens[index + 1];
    if (text === ";" || (text === "," && !next)) continue;
    if (!inner) {
      row.push(next?.text === ":" && /^"\w+$/.test(text) ? text.slice(1) : text);
    } else if (text === "(" && onlyWraps(tokens[index - 1], inner, next)) {
      flatten(inner, row);
    } else {
      row.push(text);
      flatten(inner, row).push(CLOSERS[text] ?? "");
    }
  }
  return row;
}

function onlyWraps(previous: Token | undefined, inner: Token[], next: Token | undefined): boolean {
  if (next?.text === "=>") return inner.length === 1;
  const isLast = !next || /^[;,:]$/.test(next.text) || (next.indent >= 0 && isWord(next));
  return isLast && /^(?:return|=|=>|&&|\?|:|import|if|in)$/.test(previous?.text ?? "");
}

export const spell = (tokens: Token[]): string => flatten(tokens).join(" ");

/** Where one of `texts` first stands outside angle brackets, or -1. */
export function indexOf(tokens: Token[], ...texts: string[]): number {
  let depth = 0;
  return tokens.findIndex(({ text }) => {
    if (depth === 0 && texts.includes(text)) return true;
    if (text === "<") depth++;
    else if (text === ">" && depth > 0) depth--;
    return false;
  });
}

/** What stands before the first of `texts`, and after it if it is there. */
export function cut(tokens: Token[], ...texts: string[]): [Token[], Token[] | undefined] {
  const index = indexOf(tokens, ...texts);
  return index < 0 ? [tokens, undefined] : [tokens.slice(0, index), tokens.slice(index + 1)];
}

/** Splits a list, leaving type arguments such as `Map<K, V>` whole. */
export function split(tokens: Token[], separator = ","): Token[][] {
  const lastCloser = tokens.findLastIndex((token) => token.text === ">");
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.text === "<" && index < lastCloser && tokens[index + 1]?.text !== "<") depth++;
    else if (token.text === ">" && depth > 0) depth--;
    if (token.text === separator && depth === 0) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

/** Splits at semicolons and unmatched braces, and before each token that `begins` a statement, given the statement so far. */
export function statements(tokens: Token[], begins: (token: Token, current: Token[]) => boolean): Token[][] {
  const all: Token[][] = [];
  let current: Token[] = [];
  for (const token of tokens) {
    const ends = token.text === ";" || token.text === "}";
    if (current.length > 0 && (ends || begins(token, current))) {
      all.push(current);
      current = [];
    }
    if (!ends) current.push(token);
  }
  return current.length > 0 ? [...all, current] : all;
}
