/** Passwords that stand in a URL, a command line or a sentence. */
import { eachMatch, type Span } from "./span.ts";
import { isExpression, isStandIn, looksRandom, valueAt } from "./values.ts";

const isExample = (password: string): boolean => isStandIn(password) || /^pass(word)?$/i.test(password);

/** After a host, digits are a port. A password may hold an `@`, so the host follows the last one. */
const URL_PASSWORD =
  /:\/\/[^\s:/"'`<>[\]]{0,256}:(?!\d{1,5}[/?#,]|\/)([^\s"'`<>\\@]{1,256}(?:@[^\s"'`<>\\@/,]{1,64}){0,3})@[\w[$<{]/dg;

/** Forges and Sentry take a token in the place of the user's name. */
const URL_TOKEN = /:\/\/([\w-]{20,256})(?::x-oauth-basic|:)?@/dg;

export function findUrlPasswords(text: string, spans: Span[]): void {
  // Here and below, looking for a plain text first is several times quicker than any pattern.
  if (!text.includes("@")) return;
  eachMatch(URL_PASSWORD, text, ({ 1: password = "", indices }) => {
    if (indices?.[1] && !isExample(password)) spans.push(indices[1]);
  });
  eachMatch(URL_TOKEN, text, ({ 1: token = "", indices }) => {
    if (indices?.[1] && looksRandom(token) && !isStandIn(token)) spans.push(indices[1]);
  });
}

const SPOKEN = /assword(?: (?:(?<=--password |login \S{1,80} password )|is:? |to (?=\S*\d))|>([^\s<]{4,256})<\/)/dg;
const CURL_USER = / -(?:u|-user) ["']?[\w.@-]{1,80}:/g;
const P_OPTION =
  / -p(?:(?<=(?<![\w.-])(?:mysql|mysqldump|mysqladmin|mariadb) (?:-[^\n|;&]{0,200} )?-p)(?!\d+:\d)| (?<=(?:sshpass|(?:docker|podman) login(?: [^\n|;&]{0,200})?) -p ))/g;

/** `--password hunter2`, "the password is hunter2", `<password>hunter2</password>`. */
export function findSpokenPasswords(text: string, spans: Span[]): void {
  if (!text.includes("assword")) return;
  eachMatch(SPOKEN, text, ({ 0: found, 1: element = "", index, indices }) => {
    if (indices?.[1]) return void (isExample(element) || spans.push(indices[1]));
    const value = valueAt(text, index + found.length);
    if (value.text.length < 4 || isStandIn(value.text) || (!value.quoted && isExpression(value.text))) return;
    if (value.quoted || /\d|.[!@#$%^&*]./.test(value.text)) spans.push(value.span);
  });
}

/** Chinese, Japanese and Korean for a password or a key, or the English word before a full-width sign. */
const EAST_ASIAN =
  /(?:(?:密[码碼钥鑰]|口令|パスワード|비밀번호)(?: ?[:：=＝]|[是为為は는][:：]?)|(?:assword|ASSWORD) ?[：＝])\s{0,2}[“「]?([!-~]{4,256})/dg;

/** `密码：hunter2`. The value ends where the sentence's own script goes on, since no space need follow it. */
export function findEastAsianPasswords(text: string, spans: Span[]): void {
  if (Buffer.byteLength(text) === text.length) return;
  eachMatch(EAST_ASIAN, text, ({ 1: word = "", indices }) => {
    const start = indices?.[1]?.[0] ?? 0;
    const value = valueAt(word, 0);
    if (value.text.length < 4 || isExample(value.text) || (!value.quoted && isExpression(value.text))) return;
    if (value.quoted || /[\d!@#$%^&*]/.test(value.text)) spans.push([start + value.span[0], start + value.span[1]]);
  });
}

/** `curl -u me:hunter2`. */
export function findCurlPasswords(text: string, spans: Span[]): void {
  if (!text.includes("curl ")) return;
  eachMatch(CURL_USER, text, ({ 0: found, index }) => {
    const value = text.slice(Math.max(0, index - 400), index).includes("curl ") && valueAt(text, index + found.length);
    if (value && !isExample(value.text)) spans.push(value.span);
  });
}

/** `mysql -phunter2`, `sshpass -p hunter2`, `docker login -p hunter2`. */
export function findOptionPasswords(text: string, spans: Span[]): void {
  if (!text.includes(" -p")) return;
  eachMatch(P_OPTION, text, () => {
    const value = valueAt(text, P_OPTION.lastIndex);
    if (!isExample(value.text)) spans.push(value.span);
    P_OPTION.lastIndex = value.span[1];
  });
}
