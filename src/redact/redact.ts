import { findInAddresses } from "./addresses.ts";
import { findAssignments } from "./assignments.ts";
import { findInCommands } from "./commands.ts";
import { findLabelled } from "./labels.ts";
import { MIN_CREDENTIAL_LENGTH } from "./limits.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findEastAsianPasswords } from "./prose.ts";
import { eachMatch, type Span } from "./span.ts";
import { findInSql } from "./sql.ts";
import { findTokens } from "./tokens.ts";

/** Replaces each secret in a text with a marker. Lines stay where they were, and redacting twice changes nothing more. */
export type Redact = (text: string) => string;

export interface RedactOptions {
  /** The user's own regular expressions. */
  patterns: string[];
  /** convtrack's configured credentials. */
  credentials: string[];
}

export const MARKER = "[REDACTED]";

const MARKERS = /\[REDACTED\]/g;

/** A marker can uncover a secret by ending the word before it. The limit keeps a chain of those from costing more. */
const MAX_PASSES = 6;

export function createRedactor({ patterns, credentials }: RedactOptions): Redact {
  const literals = credentials
    .filter((credential) => credential.length >= MIN_CREDENTIAL_LENGTH)
    .map((credential) => RegExp.escape(credential));
  const own = [...new Set(patterns.flatMap(spellingsOf)), ...literals].map((source) => new RegExp(source, "gm"));
  return (text) => {
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const spans = findSecrets(text, own);
      const masked = spans.length ? mask(text, spans) : text;
      if (masked === text) break;
      text = masked;
    }
    return text;
  };
}

/** An accent is one character or two, in a pattern as in a text. Within brackets, two would match the bare letter. */
const spellingsOf = (pattern: string): string[] => [
  pattern,
  pattern.normalize("NFC"),
  pattern.normalize(pattern.includes("[") ? "NFC" : "NFD"),
];

function findSecrets(text: string, own: RegExp[]): Span[] {
  const spans: Span[] = [];
  findTokens(text, spans);
  findAssignments(text, spans);
  findLabelled(text, spans);
  findInAddresses(text, spans);
  findInCommands(text, spans);
  findInSql(text, spans);
  findEastAsianPasswords(text, spans);
  findPrivateKeys(text, spans);
  for (const pattern of own) addMatches(pattern, text, spans);
  return spans;
}

function addMatches(pattern: RegExp, text: string, spans: Span[]): void {
  eachMatch(pattern, text, ({ 0: found, index }) => {
    if (found) spans.push([index, index + found.length]);
  });
}

/** Spans that touch become one marker. Earlier markers count as spans, so a pattern that matches in one leaves it whole. */
export function mask(text: string, spans: Span[]): string {
  addMatches(MARKERS, text, spans);
  const merged: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  let result = "";
  let position = 0;
  for (const [start, end] of merged) {
    result += text.slice(position, start) + text.slice(start, end).replace(/[^\r\n]+/g, MARKER);
    position = end;
  }
  return result + text.slice(position);
}
