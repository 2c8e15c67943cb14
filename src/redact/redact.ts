/** Replaces each secret in a text with a marker. Lines stay where they were, and redacting twice changes nothing more. */
export type Redact = (text: string) => string;

export interface RedactOptions {
  /** The user's own regular expressions. */
  patterns: string[];
  /** convtrack's configured credentials. */
  credentials: string[];
}

export function createRedactor({ patterns, credentials }: RedactOptions): Redact {
  const sources = [...patterns, ...credentials.map((credential) => RegExp.escape(credential))];
  const rules = sources.map((source) => new RegExp(source, "g"));
  return (text) => rules.reduce((result, rule) => result.replace(rule, "[REDACTED]"), text);
}
