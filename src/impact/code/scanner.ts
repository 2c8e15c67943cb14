import type { Syntax } from "./syntax.ts";

const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const BEFORE_REGEX = /(?:^|[=,:;!?&|*%~^({[]|=>|\breturn|\bcase)\s*$/;
/** That of a line with code on it. */
const INDENTATION = /[ \t]*(?=[^\s#])/y;

/** Where a sticky pattern's match at `at` ends, or 0. */
export function matchEnd(pattern: RegExp, source: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : 0;
}

const tables = new Map<Syntax, Uint8Array>();

/** By code, the characters that can bear on where a block ends. */
const stopsOf = (syntax: Syntax): Uint8Array =>
  tables.getOrInsertComputed(syntax, ({ comment, string, script, indented }) => {
    const stops = `{}${comment.starts}${string.starts}${script ? "`" : ""}${indented ? "()[]\n" : ""}`;
    return Uint8Array.from({ length: 128 }, (_, code) => Number(stops.includes(String.fromCharCode(code))));
  });

/** Finds where comments, strings and blocks end. */
export class Scanner {
  /** A quote or slash may never be closed, as in JSX text. Trying each later one on its line would be quadratic. */
  #unclosedUntil?: Map<string, number>;

  constructor(
    readonly source: string,
    readonly syntax: Syntax,
  ) {}

  /** 0 if no comment begins there. */
  commentEnd(at: number): number {
    const { starts, pattern } = this.syntax.comment;
    const { source } = this;
    if (!starts.includes(source[at] as string)) return 0;
    // The text of a JSX element may hold a URL.
    if (source[at - 1] === ":" && (source.endsWith("http:", at) || source.endsWith("https:", at))) return 0;
    return matchEnd(pattern, source, at);
  }

  /** 0 if no string or regular expression begins there. */
  literalEnd(at: number): number {
    const { source, syntax } = this;
    const first = source[at] as string;
    if (syntax.script && first === "`") return templateEnd(source, at);
    const isRegex = syntax.script && first === "/" && BEFORE_REGEX.test(source.slice(Math.max(0, at - 40), at));
    if (!isRegex && !syntax.string.starts.includes(first)) return 0;
    if (at < (this.#unclosedUntil?.get(first) ?? 0)) return 0;
    const end = matchEnd(isRegex ? REGEX : syntax.string.pattern, source, at);
    // Where an apostrophe may mark a lifetime, its pattern gives up after a few characters.
    if (!end && (first === '"' || syntax.script)) {
      this.#unclosedUntil ??= new Map();
      this.#unclosedUntil.set(first, source.indexOf("\n", at) + 1 || source.length);
    }
    return end;
  }

  /** Where the block that `start` is in ends: at its closing brace, or before the first line that is no deeper than `indent`. */
  blockEnd(start: number, indent: number): number {
    const { source } = this;
    const { indented } = this.syntax;
    const stops = stopsOf(this.syntax);
    let depth = 0;
    for (let at = start; at < source.length; at++) {
      const code = source.charCodeAt(at);
      if (code > 127 || !stops[code]) continue;
      const character = source[at];
      if (character === "{" || character === "(" || character === "[") depth++;
      else if (character === "}" || character === ")" || character === "]") {
        if (depth > 0) depth--;
        else if (!indented) return at;
      } else if (character === "\n") {
        const end = depth === 0 && source[at - 1] !== "\\" ? matchEnd(INDENTATION, source, at + 1) : 0;
        if (end && end - at - 1 <= indent) return at;
      } else at = (this.commentEnd(at) || this.literalEnd(at) || at + 1) - 1;
    }
    return source.length;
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
