/** Passwords in the statements that make or change a database's users. */
import type { Rule } from "./cues.ts";
import { eachMatch } from "./span.ts";
import { couldBePassword, isExample, wordAt } from "./values.ts";

/** "Identified by" is English too, so a statement about a user must lead to it. */
const IDENTIFIED =
  /identified(?:(?<=\b(?:user|role|grant|connect to)\s[^;]{1,200})|(?=\s{1,20}by '))\s{1,20}(?:(?:with|via) \w{1,40}\s{1,20})?(?:by|as|using) (?:password )?/gi;
const PASSWORD =
  /password(?: (?=['"])(?<=\b(?:(?:create|alter) (?:user|role)\s[^;]{1,200}|with |encrypted )password )|(?: for \S{1,120}|(?<=\bset password)) ?= ?(?:password\()?)/gi;

const statementRule = (cue: string, pattern: RegExp): Rule => ({
  cues: [cue],
  find: (text, spans) =>
    eachMatch(pattern, text, ({ 0: keywords, index }) => {
      const { text: value, span, quoted } = wordAt(text, index + keywords.length);
      // Oracle needs no quotes.
      const isLiteral = quoted ? text[span[1]] !== "`" : keywords.startsWith("IDENTIFIED") && /^[a-z]+$/.test(value);
      if (isLiteral ? !isExample(value) : couldBePassword(value)) spans.push(span);
    }),
});

export const IN_SQL = [statementRule("identified", IDENTIFIED), statementRule("password", PASSWORD)];
