import type { Checkout } from "../git/checkout.ts";
import { knownObjects } from "../git/known-objects.ts";
import { findGit } from "../git/program.ts";
import { createOutwardRedactor } from "../redact/outward.ts";
import { createRedactor, type Redact } from "../redact/redact.ts";
import type { Context } from "../system/context.ts";
import type { Config } from "./load.ts";

/** Redacts with the built-in rules, and the patterns and credentials of each config. */
export const redactorFor = (...configs: Config[]): Redact =>
  createRedactor({
    patterns: [...new Set(configs.flatMap((config) => config.settings.redactPatterns))],
    credentials: [...new Set(configs.flatMap((config) => config.credentials))],
  });

interface Place {
  context: Context;
  checkout?: Checkout;
  config: Config;
}

/**
 * For a prompt on its way to other people: also masks words that look random. Give it the `expected` texts, so that git
 * is asked once about all the commit ids in them. Without git or a checkout, those are masked too.
 */
export function outwardRedactorFor({ context, checkout, config }: Place, expected?: string[]): Redact {
  const { gitProvider, gitCommand } = config.settings;
  const findObjects = (words: string[]) => {
    const git = checkout && gitProvider !== "builtin" && findGit(context, checkout.root, gitCommand);
    return git ? knownObjects(git, words) : [];
  };
  return createOutwardRedactor(redactorFor(config), findObjects, expected);
}

/** The same prompts, as other people may read them. */
export function outwardPrompts<Prompt extends { text: string }>(place: Place, prompts: Prompt[]): Prompt[] {
  const texts = prompts.map(({ text }) => text);
  const redact = outwardRedactorFor(place, texts);
  return prompts.map((prompt) => ({ ...prompt, text: redact(prompt.text) }));
}
