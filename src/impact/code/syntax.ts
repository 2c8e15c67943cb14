/** How families of languages write comments and strings. What is never closed runs to the end of the file. */

/** Each pattern is sticky, and is tried where one of its `starts` characters stands. */
export interface Syntax {
  comment: { starts: string; pattern: RegExp };
  string: { starts: string; pattern: RegExp };
  /** It has JavaScript's template strings and regular expressions. */
  script?: boolean;
  /** A block is the deeper lines that follow a colon. */
  indented?: boolean;
  /** Rewrites what no pattern can match. */
  prepare?(source: string): string;
}

const LINE = /\/\/[^\n]*/;
const BLOCK = /\/\*[\s\S]*?(?:\*\/|$)/;
const DOUBLE = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"/;
const SINGLE = /'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'/;
const CHARACTER = /'(?:[^'\\\n]{1,2}|\\[^\n][^'\n]{0,9})'/;
const TRIPLE = /"""[^"\\]*(?:(?:\\[\s\S]?|"(?!""))[^"\\]*)*(?:""")?/;
const TRIPLE_SINGLE = new RegExp(TRIPLE.source.replaceAll('"', "'"));

const HEREDOC = /<<(?:[~-]|(?=["'A-Z]))(["']?)([A-Z_]\w*)\1(.*)([\s\S]*?)(?:\n[ \t]*\2(?![^\n])|$)/g;

/** A heredoc's text comes after the rest of its line, which may close brackets. */
const inlineHeredocs = (source: string): string =>
  source.replace(HEREDOC, (...[, , , rest, text]) => JSON.stringify(text.replace(/#\{/g, "{")) + rest);

const anyOf = (starts: string, ...patterns: RegExp[]) => ({
  starts,
  pattern: new RegExp(patterns.map((pattern) => pattern.source).join("|"), "y"),
});

const slashes = anyOf("/", LINE, BLOCK);
const quotes = anyOf("\"'", TRIPLE, DOUBLE, SINGLE);

export const SYNTAX = {
  script: { comment: anyOf("/#", LINE, BLOCK, /#![^\n]*/), string: anyOf("\"'", DOUBLE, SINGLE), script: true },
  python: {
    comment: anyOf("#", /#[^\n]*/),
    string: anyOf("\"'", TRIPLE_SINGLE, quotes.pattern),
    indented: true,
  },
  graphql: { comment: anyOf("#", /#[^\n]*/), string: quotes },
  /** A directive such as `//go:build` is kept, as if it were a string. */
  go: { comment: anyOf("/", /\/\/(?!go:)[^\n]*/, BLOCK), string: anyOf("\"'`/", DOUBLE, CHARACTER, /`[^`]*`?/, LINE) },
  rust: {
    comment: slashes,
    string: anyOf(
      "\"'#",
      /(?<=r)(#+)"[\s\S]*?(?:"\1|$)/,
      /(?<=\bb?r)"[^"]*"?/,
      /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?/,
      CHARACTER,
    ),
  },
  ruby: {
    prepare: inlineHeredocs,
    comment: anyOf("#=", /#[^\n]*/, /(?<![^\n])=begin\b[\s\S]*?(?:\n=end|$)/),
    string: anyOf(
      "\"'/%",
      /"(?:[^"\\#]|\\[\s\S]?|#\{[^{}\n]*\}|#)*?(?:"|$)/,
      SINGLE,
      /(?<=(?:[(,=~|&!]|\b(?:when|if|unless)) ?)\/(?:[^\\/\n]|\\.){1,200}\//,
      /%[qQwWiIr](?:\[[^\]]*\]?|\([^)]*\)?|\{[^}]*\}?)/,
    ),
  },
  java: { comment: slashes, string: anyOf("\"'", TRIPLE, DOUBLE, CHARACTER) },
  csharp: {
    comment: anyOf("/#", LINE, BLOCK, /#[^\n]*/),
    string: anyOf("\"'", /(?<=@\$?)"[^"]*(?:""[^"]*)*"?/, TRIPLE, DOUBLE, CHARACTER),
  },
  c: { comment: slashes, string: quotes },
  hash: { comment: anyOf("#", /(?<!\S)#(?!!\/)[^\n]*/), string: quotes },
  /** HCL and PHP take both kinds of comment. */
  mixed: { comment: anyOf("/#", LINE, BLOCK, /#(?!\[)[^\n]*/), string: quotes },
  dashes: { comment: anyOf("-/", /--[^\n]*/, BLOCK), string: anyOf("'", /'[^']*(?:''[^']*)*'?/) },
  markup: { comment: anyOf("</", /<!--[\s\S]*?(?:-->|$)/, BLOCK, /(?<!\S)\/\/[^\n]*/), string: quotes },
} satisfies Record<string, Syntax>;
