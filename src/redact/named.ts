/** Secrets that are known by what stands before them: a name, a header, a flag, or the user of a URL. */
import { eachMatch, matchAt, type Span } from "./span.ts";
import { isStandIn, looksRandom } from "./values.ts";

/** Searching for the rare sign and looking back for how a name ends is several times faster than searching for names. */
const SIGN = /[:=](?<=(?:key|ken|ret|ass|ord|wd|ase|ials?|uth|tion|okie|sig|ture)["'`\\\]* ]*.)/gi;
const NAME = /(?<=([\w.-]{1,80})(["'`\\\]*]{0,4}) {0,40})/y;
const OPERATOR = /(?::=|=>|:(?: ?(?:str|string|String|&str) ?=)?(?:\*\*(?= ))?|=)(?![=:~])[ \t]{0,40}/y;
const QUOTED = /(\\{0,3}["'`])((?:[^\\\n\r]|\\.){0,4096}?)\1/dy;
const OPENING_QUOTE = /\\{0,3}["'`]/y;
const VALUE_END = /[\s"'`\\，。、；]|[&;,][\w-]{1,40}[=:]/g;
const LIST_VALUE_END = /[\s"'`\\&;]/g;

const PASSWORD = /pass(word|wd|phrase)$|[-_.](pass|pwd)$|^pwd$/i;
const TOKEN =
  /(secret|token|credentials?|_auth|secret_key_base|(api|access|secret|private|auth|signing|encryption|master|license|account|subscription|role|client|app)[-_.]?key)$/i;
const MAYBE = /(key|^auth|^pass|^sig|amz-signature)$/i;
const HARMLESS =
  /(page|next|continuation|sync|cancel\w*|cache|sort|primary|foreign|partition|pub|public|publishable|idempotency|storage|gpg)[-_.]?(key|token)$/i;

/** `a.b`, `f(`, `a[`, `List<`, `a?b`, `!a`, `null,`, `/^a/`. */
const EXPRESSION =
  /^[!&*@:]?[A-Za-z_$][\w$]*((\??\.#?|::|->)[A-Za-z_$][\w$]*([-.?:,;!|&+([<]|$)|[([<]|\?[\w"'.?])|^[!&*][A-Za-z_]+$|^(null|void|true|false|!?\d)[,;)}]|^\/[\^[(\\]/;
const LOOKUP =
  /^(process|os|env|import|Deno|Bun|System|self|this|config|settings|secrets|args)\.|^[A-Za-z_.]+[([]($|[^\d]*[)\]]$)/;
const NUMBER = /^(0x[\dA-F]{1,8}|[\^~v]?\d+\.\d+(\.\d+)?)$/i;

export function findAssignments(text: string, spans: Span[]): void {
  eachMatch(SIGN, text, ({ index }) => {
    const [, written = "", closing] = matchAt(NAME, text, index) ?? [];
    const operator = matchAt(OPERATOR, text, index)?.[0];
    if (!written || !operator) return;
    const before = text[index - 1] === " " ? "" : text[index - written.length - 1];
    // In JSON-escaped text, the `n` of a `\n` comes before the name.
    const name = before === "\\" ? written.slice(1) : written;
    const at = index + operator.length;
    const header = /authorization$/i.test(name) ? findAuthorization : /cookie$/i.test(name) ? findCookies : undefined;
    if (header) return header(text, at, spans);
    if (!(PASSWORD.test(name) || TOKEN.test(name) || MAYBE.test(name)) || HARMLESS.test(name)) return;
    const tight = operator === "=" && !closing && text[index - 1] !== " ";
    const value = valueAt(text, at, tight && /[?&;]/.test(before ?? ""));
    if (isSecret(name, value, tight, before === "?" || before === "&")) spans.push(value.span);
    // Going back over a long value for each name inside it would be quadratic.
    SIGN.lastIndex = Math.max(at, value.span[1] - 200);
  });
}

interface Value {
  text: string;
  span: Span;
  quoted: boolean;
  /** The punctuation that was taken off its end, and the character after that. */
  after: string;
}

function valueAt(text: string, at: number, inList = false): Value {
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

/** `tight` is `name=value` with no spaces, as in a shell, a `.env` file or a URL. */
function isSecret(name: string, { text, quoted, after }: Value, tight: boolean, inQuery: boolean): boolean {
  if (text.length < 4 || isStandIn(text) || NUMBER.test(text)) return false;
  const isConstant = !/[a-z]/.test(name);
  const isDottedToken = /^[\w.-]{30,}$/.test(text) && looksRandom(text);
  if (!quoted && !isDottedToken && (isConstant && tight ? LOOKUP : EXPRESSION).test(text)) return false;
  const isPassword = PASSWORD.test(name);
  if (!isPassword && !TOKEN.test(name)) {
    const isCredential = inQuery || /^x-/i.test(name) || (isConstant && name.includes("_"));
    return isCredential && text.length >= 16 && !text.includes(" ") && looksRandom(text);
  }
  if (/^pwd$/i.test(name) && /[\\/]/.test(text + after)) return false;
  if (isConstant && tight) return isPassword || !/^\d{1,7}$/.test(text);
  if (!isPassword && /^([A-Z][a-z]+\d*){2,8}$/.test(text)) return false;
  if (!text.includes(" ") && looksRandom(text)) return true;
  // A label, a field's name or another variable: "Confirm password", "x-api-key", `DB_PASSWORD`.
  if (/^[A-Z]+(_[A-Z\d]+)+$/.test(text) || (/pass|pwd|secret|token|key/i.test(text) && !/\d\d|[!@#$%^]/.test(text))) {
    return isPassword && isConstant && /^[a-z]+$/.test(text);
  }
  if (!isPassword && !/secret$/i.test(name))
    return (quoted || tight) && /^\S{12,}$/.test(text) && /\d\d/.test(text) && /[a-z]/i.test(text);
  if (quoted) return !text.includes(" ") || (isPassword && /^[a-z\d ]+$/.test(text));
  if (/[\d!@#$%^&*]/.test(text)) return true;
  // A plain word is a value in YAML or a connection string, and a variable where code goes on after it.
  return /^[a-z][a-z_-]{5,}$/.test(text) && (tight ? !/^[,)]/.test(after) : isConstant && /^[\r\n\\]?$/.test(after));
}

const CREDENTIALS = /(?:\\{0,3}["'`])?(?:([A-Za-z][\w-]{1,20}) +)?([\w.~+/:-]*[\w~+/-]={0,2})(\()?/dy;

function findAuthorization(text: string, at: number, spans: Span[]): void {
  const match = matchAt(CREDENTIALS, text, at);
  const [, scheme = "", value = "", call] = match ?? [];
  const span = match?.indices?.[2];
  if (span) SIGN.lastIndex = span[1];
  if (!span || call || isStandIn(value) || /^[A-Z]+(_[A-Z]+)*$/.test(value)) return;
  const known = /^(bearer|basic|token|bot|api-?key)$/i.test(scheme);
  if (looksRandom(value) || (known && value.length >= 6 && /[\d=]|[a-z][A-Z].*[A-Z]|^.{16}/.test(value)))
    spans.push(span);
}

function findCookies(text: string, at: number, spans: Span[]): void {
  const cookie = /["']?[\w.-]{1,80}=([^\s;"'\\]*)(?:; ?)?/dy;
  for (let match = matchAt(cookie, text, at); match; match = cookie.exec(text)) {
    const [value = "", span] = [match[1], match.indices?.[1]];
    if (span && value.length >= 16 && looksRandom(value) && !isStandIn(value)) spans.push(span);
    SIGN.lastIndex = cookie.lastIndex;
  }
}

/** After a host, digits are a port. A password may hold an `@`, so the host follows the last one. */
const URL_PASSWORD =
  /:\/\/[^\s:/"'`<>[\]]{0,256}:(?!\d{1,5}[/?#,]|\/)([^\s"'`<>\\@]{1,256}(?:@[^\s"'`<>\\@/,]{1,64}){0,3})@[\w[$<{]/dg;

export function findUrlPasswords(text: string, spans: Span[]): void {
  eachMatch(URL_PASSWORD, text, ({ 1: password = "", indices }) => {
    if (indices?.[1] && !isStandIn(password) && !/^pass(word)?$/i.test(password)) spans.push(indices[1]);
  });
}

const SPOKEN = /assword (?:(?<=--password )|is:? |to (?=\S*\d))/g;
const CURL_USER = / -(?:u|-user) ["']?[\w.@-]{1,80}:/g;

/** `--password hunter2`, `curl -u me:hunter2`, "the password is hunter2". */
export function findSpokenPasswords(text: string, spans: Span[]): void {
  eachMatch(SPOKEN, text, ({ 0: found, index }) => {
    const value = valueAt(text, index + found.length);
    if (value.text.length < 4 || isStandIn(value.text) || EXPRESSION.test(value.text)) return;
    if (value.quoted || /\d|.[!@#$%^&*]./.test(value.text)) spans.push(value.span);
  });
  eachMatch(CURL_USER, text, ({ 0: found, index }) => {
    const value = text.slice(Math.max(0, index - 400), index).includes("curl ") && valueAt(text, index + found.length);
    if (value && !isStandIn(value.text) && !/^pass(word)?$/i.test(value.text)) spans.push(value.span);
  });
}
