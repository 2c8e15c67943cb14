/** Passwords that a command line gives with no name: after a short option, beside a user's name, or through a pipe. */
import type { Rule } from "./cues.ts";
import { eachMatch, matchAt } from "./span.ts";
import { couldBePassword, isExample, looksLikePassword, type Value, wordAt } from "./values.ts";

const OPTION = / -(?:-(?:(?:proxy-)?user|auth|(?:\w{1,8}-)?creds)[ =]|pass(?:in|out)? pass:|[uUapPwk] ?)(?=[^\s-])/g;
const OPTION_CUES = ["--user", "--proxy-user", "--auth", "creds", " -u", " -a", " -p", " -w", " -k"];

const COMMAND = /(?<=((?:\\\r?\n|[^\n|;&]){0,300}))/y;

/** The command so far, over any continued lines. */
const commandUpTo = (text: string, at: number): string => matchAt(COMMAND, text, at)?.[1] ?? "";

/** In these, even a plain word is a password. Each is tested against the command up to the value. */
const TAKES_PASSWORD =
  /(?<![\w.-])(?:(?:mysql\w*|mariadb[\w-]*)\s(?:.*\s)?-p|(?:7za?|(?:un)?rar) .*-p|sshpass -p ?|(?:\w+ login|mongo(?:sh|dump|restore|export|import)?)\s(?:\s*[-\\\w].*\s)?-p |(?:redis|valkey)-cli\s.*-a |(?:(?:un)?zip|sqlcmd|bcp|ipmitool|mosquitto_\w+)\s.*-P ?|ldap\w+\s.*-w |openssl .*(?:-k |pass:))$/s;
const TAKES_ACCOUNT = /(?<![\w.-])(?:curl|https?|xh|smbclient|skopeo)\s/;

/** Any other program that is told who signs in, or where, may be told the password as well. */
const NAMES_ACCOUNT = /\s(?:-[uUDhHS] ?|--(?:user(?:name)?|host)[ =])[^\s-]/;
const USER = /(["']?)[\w.@\\-]{0,80}[:%]/y;
const PORT = /^[\d.:]+(\/\w+)?$/;

/** The second half of `user:password`. */
function afterUser(text: string, at: number): Value | undefined {
  const { 0: user, 1: quote } = matchAt(USER, text, at) ?? [];
  return user ? wordAt(text, at + user.length, quote) : undefined;
}

function examineOption(text: string, option: string, at: number): Value | undefined {
  const command = commandUpTo(text, at);
  const password = /^ -[-uUa]/.test(option) && afterUser(text, at);
  if (password && (TAKES_ACCOUNT.test(command) || looksLikePassword(password.text))) return password;
  const value = wordAt(text, at);
  if (TAKES_PASSWORD.test(command)) return PORT.test(value.text) && value.text.includes(":") ? undefined : value;
  const isLikely = /^ -[apPw] $/.test(option) && couldBePassword(value.text) && !/[:/]/.test(value.text);
  return isLikely && NAMES_ACCOUNT.test(command + text.slice(at, at + 100).split("\n", 1)[0]) ? value : undefined;
}

/** A command that reads a secret from its input. */
const READS_SECRET =
  /^(?!\s*(?:grep|tee|sed|awk)\b)[^\n|;&]{0,200}?(?:\blogin\b|-stdin\b|--with-token|\bsudo (?:-\w+ )*-\w*S|passwd\b|\bkinit\b|\bsecrets? (?:set|create|put|add)\b|--passphrase-fd|\bcryptsetup\b)/;
const ECHO_INTO_PIPE =
  /\|(?=[^|])(?<=(?:echo(?: -[ne]{1,2})?|printf(?: ["']?%s(?:\\n)?["']?)?) ("[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s|]{1,256}) ?\|)/dg;
const HERE_STRING = /<<< ?(?!<)/g;

function examineInput(text: string, at: number, reader: string): Value | undefined {
  if (!READS_SECRET.test(reader)) return undefined;
  const value = (/^[^\n|]*chpasswd/.test(reader) && afterUser(text, at)) || wordAt(text, at);
  return value.text.length >= 4 ? value : undefined;
}

/** `examine` gives the password that a match of the pattern leads to, if any. */
const commandRule = (
  cues: string[],
  pattern: RegExp,
  examine: (text: string, match: RegExpExecArray) => Value | undefined,
): Rule => ({
  cues,
  find: (text, spans) =>
    eachMatch(pattern, text, (match) => {
      const value = examine(text, match);
      if (value && !isExample(value.text)) spans.push(value.span);
    }),
});

/** For a command that takes a password by its position. The match runs up to that position. */
function examinePosition(text: string, { 0: command, index }: RegExpExecArray): Value | undefined {
  const value = wordAt(text, index + command.length);
  return couldBePassword(value.text) || (value.quoted && /^\w+$/.test(value.text)) ? value : undefined;
}

export const IN_COMMANDS = [
  commandRule(OPTION_CUES, OPTION, (text, { 0: option, index }) => examineOption(text, option, index + option.length)),
  commandRule(["echo ", "printf "], ECHO_INTO_PIPE, (text, { index, indices }) =>
    examineInput(text, indices?.[1]?.[0] ?? 0, text.slice(index + 1, index + 200)),
  ),
  commandRule(["<<<"], HERE_STRING, (text, { 0: sign, index }) =>
    examineInput(text, index + sign.length, commandUpTo(text, index)),
  ),
  commandRule(
    ["htpasswd"],
    /htpasswd -\w{0,4}b\w{0,4}(?: \S{1,200}){1,2} (?=\S{1,128} ?(?:$|[`;&|]))/gm,
    examinePosition,
  ),
  commandRule(["add_user", "net user"], /user (?<=(?:add_|net )user )\S{1,80} /g, examinePosition),
  commandRule(["SecureString"], /SecureString (?:-String )?/g, examinePosition),
  commandRule(["secret set"], /secret set \S{1,80} (?:--body|-b) /g, examinePosition),
];
