/** A lexer that is good enough for any language: it drops comments, keeps strings whole and nests brackets. */
import { matchEnd, Scanner } from "./scanner.ts";
import type { Syntax } from "./syntax.ts";
import { CLOSERS, isString, isWordCode, statements, Token } from "./tokens.ts";

const MAX_DEPTH = 100;
/** Blocks down to a method of a class in a namespace are read on demand. Each such level passes over its text once more. */
const LAZY_DEPTH = 3;
const KEY_LENGTH = 64;

const OPERATOR = /\.\.\.|[=!]==?|[=-]>|::|:=|<=|&&|\|\||\?\?|\?\.|\*\*/y;

/** Blocks by how they begin. The two sides of a diff share one of these, so that what they have in common is read once. */
export type Blocks = Map<string, Token>;

interface Reading {
  syntax: Syntax;
  fragment: boolean;
  blocks: Blocks;
}

/** A literal's content after one `"`, so that the choice of quotes makes no difference. */
function stringToken(literal: string): string {
  const quotes = literal.startsWith("//") ? 0 : literal.length > 5 && literal[0] === literal[1] ? 3 : 1;
  const content = literal.slice(quotes, literal.length - quotes);
  return `"${content.includes("\\") ? content.replace(/\\(?=['"])/g, "") : content}`;
}

/**
 * It accepts anything, in time that grows with the length alone. In a `fragment`, whose closing brackets may be
 * missing, a word that stands as far left as the line that opened a bracket closes it.
 */
export const tokenize = (source: string, syntax: Syntax, fragment = false, blocks: Blocks = new Map()): Token[] =>
  read(syntax.prepare?.(source) ?? source, { syntax, fragment, blocks }, 0);

/** The block whose text begins at `start`, in a statement that stands at `ownerIndent`. */
function blockAt(
  scanner: Scanner,
  start: number,
  indent: number,
  ownerIndent: number,
  reading: Reading,
  depth: number,
) {
  const { source } = scanner;
  const key = source.slice(start, start + KEY_LENGTH);
  const known = reading.blocks.get(key);
  if (known?.source && known.indent === indent && source.startsWith(known.source, start)) {
    const end = start + known.source.length;
    if (scanner.blockEnd(end, ownerIndent) === end) return known;
  }
  const text = source.slice(start, scanner.blockEnd(start, ownerIndent));
  const block = new Token("{", indent, () => read(text, reading, depth + 1), text);
  reading.blocks.set(key, block);
  return block;
}

function read(source: string, reading: Reading, depth: number): Token[] {
  const { syntax, fragment } = reading;
  const isLazy = depth < LAZY_DEPTH && !fragment;
  const scanner = new Scanner(source, syntax);
  const top: Token[] = [];
  const open: { closer?: string; lineIndent: number; outer: Token[] }[] = [];
  let tokens = top;
  let lineStart = 0;
  let lineIndent = 0;
  let statementIndent = 0;
  let fresh = depth === 0;
  for (let at = 0, end = 1; at < source.length; at = end++) {
    const code = source.charCodeAt(at);
    if (code <= 32 || code === 160) {
      if (code !== 10) continue;
      if (syntax.indented && isLazy && tokens === top && top.at(-1)?.text === ":") {
        const block = blockAt(scanner, at, -1, statementIndent, reading, depth);
        top.push(block);
        end = at + (block.source?.length ?? 0) + 1;
      }
      fresh = source[at - 1] !== "\\" || tokens.at(-1)?.text !== "\\";
      if (!fresh) tokens.pop();
      lineStart = end;
      continue;
    }
    const indent = fresh ? at - lineStart : -1;
    if (fresh) lineIndent = indent;
    if (fresh && tokens === top) statementIndent = indent;
    const character = source[at] as string;
    if (isWordCode(code)) {
      while (end < source.length && isWordCode(source.charCodeAt(end))) end++;
      while (fragment && fresh && (open.at(-1)?.lineIndent ?? -1) >= indent) tokens = open.pop()?.outer ?? top;
      tokens.push(new Token(source.slice(at, end), indent));
    } else if (character === "{" && isLazy && !syntax.indented) {
      const block = blockAt(scanner, end, indent, 0, reading, depth);
      tokens.push(block);
      end += (block.source?.length ?? 0) + 1;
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
      end = literalEnd || matchEnd(OPERATOR, source, at) || at + 1;
      const text = source.slice(at, end);
      tokens.push(new Token(literalEnd ? stringToken(text) : text === '"' ? "'" : text, indent));
    }
    fresh = false;
  }
  return syntax.indented ? withBraces(top) : top;
}

/** Rewrites indentation as braces and semicolons, and drops docstrings. */
function withBraces(tokens: Token[]): Token[] {
  const top: Token[] = [];
  const open = [{ indent: tokens[0]?.indent ?? 0, tokens: top }];
  for (const line of statements(tokens, (token) => token.indent >= 0)) {
    const indent = line[0]?.indent ?? -1;
    if (line.length <= 2 && isString(line.at(-1)) && (line.length === 1 || /^[ru]$/i.test(line[0]?.text ?? "")))
      continue;
    while (indent >= 0 && open.length > 1 && indent < (open.at(-1)?.indent ?? 0)) open.pop();
    let block = open.at(-1) as (typeof open)[number];
    if (indent > block.indent && block.tokens.at(-1)?.text === ":" && open.length < MAX_DEPTH) {
      const inner: Token[] = [];
      block.tokens.push(new Token("{", -1, inner));
      block = { indent, tokens: inner };
      open.push(block);
    } else if (line[0]?.text !== "@" || block.tokens.length > 0) {
      block.tokens.push(new Token(";"));
    }
    for (const token of line) block.tokens.push(token);
  }
  return top;
}
