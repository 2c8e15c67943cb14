import "./highlight.css";
import { parse } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

/** With no `kind`, it is in the colour of the text around it. */
export interface Token {
  text: string;
  kind?: string;
}

const COLOURED = new Set(["keyword", "string", "class", "property", "entity", "comment"]);

/** Extensions and names that the library lacks. */
const ALIASES: [RegExp, string][] = [
  [/^[cm]([jt]s)$/, "$1"],
  [/^h(pp|h)?$/, "cpp"],
  [/^jsonl$/, "json"],
  [/^makefile$/, "sh"],
  [/^svg$/, "xml"],
];

/** A longer line is minified or data, and would be thousands of elements. */
const LONGEST_COLOURED = 1000;

/** One list of tokens for each line. `path` may also be a language's name. */
export function highlight(path: string, lines: string[]): Token[][] {
  const ending = path.toLowerCase().split(/[/.]/).at(-1) ?? "";
  const id = lang(ALIASES.reduce((name, [pattern, other]) => name.replace(pattern, other), ending));
  const options = id === "plaintext" ? undefined : languages.find((language) => language.id === id)?.config;
  const coloured = lines.map((line) => (line.length > LONGEST_COLOURED ? "" : line));
  const parsed = options ? parse(coloured.join("\n"), options).lines : [];
  return lines.map((line, index) => {
    const tokens: Token[] = [];
    for (const { type, value } of parsed[index]?.tokens ?? []) {
      const [last, kind] = [tokens.at(-1), COLOURED.has(type) ? type : undefined];
      if (last && last.kind === kind) last.text += value;
      else tokens.push({ text: value, kind });
    }
    // Whatever the library makes of a line, its text is shown as it is.
    return tokens.map(({ text }) => text).join("") === line ? tokens : [{ text: line }];
  });
}

export const Tokens = ({ tokens }: { tokens: Token[] }) => (
  <>{tokens.map(({ text, kind }) => (kind ? <span class={`token-${kind}`}>{text}</span> : text))}</>
);
