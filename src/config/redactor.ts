import { createRedactor, type Redact } from "../redact/redact.ts";
import type { Config } from "./load.ts";

/** Redacts with the built-in rules, and the patterns and credentials of each config. */
export const redactorFor = (...configs: Config[]): Redact =>
  createRedactor({
    patterns: [...new Set(configs.flatMap((config) => config.settings.redactPatterns))],
    credentials: [...new Set(configs.flatMap((config) => config.credentials))],
  });
