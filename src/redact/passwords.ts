/** Passwords that stand in a URL, a command line or a sentence. */
import { eachMatch, type Span } from "./span.ts";
import { isExpression, isStandIn, valueAt } from "./values.ts";

const isExample = (password: string): boolean => isStandIn(password) || /^pass(word)?$/i.test(password);

/** After a host, digits are a port. A password may hold an `@`, so the host follows the last one. */
const URL_PASSWORD =
  /:\/\/[^\s:/"'`<>[\]]{0,256}:(?!\d{1,5}[/?#,]|\/)([^\s"'`<>\\@]{1,256}(?:@[^\s"'`<>\\@/,]{1,64}){0,3})@[\w[$<{]/dg;

export function findUrlPasswords(text: string, spans: Span[]): void {
  // Here and below, looking for a plain text first is several times quicker than any pattern.
  if (!text.includes("@")) return;
  eachMatch(URL_PASSWORD, text, ({ 1: password = "", indices }) => {
    if (indices?.[1] && !isExample(password)) spans.push(indices[1]);
  });
}

const SPOKEN = /assword(?: (?:(?<=--password |login \S{1,80} password )|is:? |to (?=\S*\d))|>([^\s<]{4,256})<\/)/dg;
const CURL_USER = / -(?:u|-user) ["']?[\w.@-]{1,80}:/g;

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

/** `curl -u me:hunter2`. */
export function findCurlPasswords(text: string, spans: Span[]): void {
  if (!text.includes("curl ")) return;
  eachMatch(CURL_USER, text, ({ 0: found, index }) => {
    const value = text.slice(Math.max(0, index - 400), index).includes("curl ") && valueAt(text, index + found.length);
    if (value && !isExample(value.text)) spans.push(value.span);
  });
}
