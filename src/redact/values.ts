/** Reads a value, and tells one that may be a secret from the words, references and examples that stand in for one. */
import { matchAt, type Span } from "./span.ts";

const QUOTED = /(\\{0,3}["'`])((?:[^\\\n\r]|\\.){0,4096}?)\1/dy;
const OPENING_QUOTE = /\\{0,3}["'`]/y;
const VALUE_END = /[\s"'`\\，。、；]|[&;,][\w-]{1,40}[=:]/g;
const LIST_VALUE_END = /[\s"'`\\&;]/g;

export interface Value {
  text: string;
  span: Span;
  quoted: boolean;
  /** The punctuation that was taken off its end, and the character after that. */
  after: string;
}

/** `inList` is for a query or a connection string, where `&` and `;` end a value. */
export function valueAt(text: string, at: number, inList = false): Value {
  const quoted = matchAt(QUOTED, text, at)?.indices?.[2];
  if (quoted) return { text: text.slice(...quoted), span: quoted, quoted: true, after: "" };
  const start = at + (matchAt(OPENING_QUOTE, text, at)?.[0].length ?? 0);
  const limit = matchAt(inList ? LIST_VALUE_END : VALUE_END, text, start)?.index ?? text.length;
  const word = text.slice(start, limit);
  let end = limit;
  while (end > start && ".,;:)]}>".includes(text.charAt(end - 1))) end--;
  const whole = /\.{3}|^\[|\(\)/.test(word);
  return {
    text: whole ? word : text.slice(start, end),
    span: [start, end],
    quoted: false,
    after: text.slice(end, limit + 1),
  };
}

/** `a.b`, `f(`, `a[`, `List<`, `a?b`, `!a`, `null,`, `/^a/`. */
const EXPRESSION =
  /^[!&*@:]?[A-Za-z_$][\w$]*((\??\.#?|::|->)[A-Za-z_$][\w$]*([-.?:,;!|&+([<]|$)|[([<]|\?[\w"'.?])|^[!&*][A-Za-z_]+$|^(null|void|true|false|!?\d)[,;)}]|^\/[\^[(\\]/;

export const isExpression = (value: string): boolean => EXPRESSION.test(value);

const REFERENCE =
  /^\$([{(]|[A-Z_][A-Z\d_]*$|[A-Za-z_:]+$|\d$)|^%(\w+%$|\(|s\b)|^[<{[(][\w\s.,:!'"/*-]*([>}\])]|$)|^[+,)]? |^#\{|\$\{|\{\{/;
const LOCATION = /^(~|\.\.?)\/|^\/([a-z_.-]+|Users|Library)(\/|$)|^[a-z]+:\/\//;
const EXAMPLE =
  /^(your|insert|replace|enter|paste)(?![a-z\d])|^your|[-_ ]here$|x{4}|\*{3}|\.{3}|…|•|redacted|placeholder/i;
const KEYWORD =
  /^(true|false|null|nil|none|undefined|yes|no|on|off|empty|required|optional|default|include|omit|same-origin|inherit|read|write|str|string|number|boolean|object|unknown|never|value|bytes|(big)?u?(int|float)\d+(array)?)$/i;

/** `$TOKEN`, `<your key>`, `****`, a path, `null`, `string`. */
export const isStandIn = (value: string): boolean =>
  !/[\p{L}\d]/u.test(value) ||
  REFERENCE.test(value) ||
  LOCATION.test(value) ||
  EXAMPLE.test(value) ||
  KEYWORD.test(value);

/** Whether a value was generated rather than spelled: `Ed25519PrivateKey` and `user-profile-v2` are mostly words. */
export function looksRandom(value: string): boolean {
  const letters = value.replace(/[^A-Za-z\d]/g, "");
  if (letters.length < 8) return false;
  const mixed = /\d/.test(letters)
    ? /[A-Za-z]/.test(letters)
    : letters.length >= 16 && /[a-z]/.test(letters) && /[A-Z]/.test(letters);
  if (!mixed) return false;
  const longestPart = value.split(/[^A-Za-z\d]/).reduce((most, part) => Math.max(most, part.length), 0);
  if (longestPart >= 16 && /\d\D+\d/.test(letters) && !/([A-Z][a-z]{3,}\d*){2}/.test(value)) return true;
  const outsideWords = value.replace(/[A-Z]?[a-z]{3,}|(?<![A-Za-z\d])[A-Z]{3,}(?![A-Za-z\d])|[^A-Za-z\d]/g, "");
  return outsideWords.length > letters.length * 0.4;
}
