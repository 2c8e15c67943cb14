import { printable } from "../text/inert.ts";

export const DEFAULT_TEMPLATE = `# Conversation Summary - {{date}}

**ID:** {{id}}
**Branch:** {{branch}}
**Commit:** {{commit}}

## Initial Prompt
{{initialPrompt}}

## High-Level Breaking Changes ⚠️
{{highChanges}}

## Mid-Level Changes ⚡
{{midChanges}}

## Low-Level Confident Changes ✅
{{lowChanges}}

## Files Modified
{{files}}

## Summary Statistics
- **Total Changes:** {{totalChanges}}
- **Files Modified:** {{fileCount}}
- **Breaking Changes:** {{highCount}}
- **Feature Changes:** {{midCount}}
- **Safe Changes:** {{lowCount}}

## All Prompts
{{prompts}}
`;

const PLACEHOLDER = /\{\{ ?(\w+) ?\}\}/g;

/** Past these a template could multiply the prompts until they filled the disk. */
const MAX_TEMPLATE_CHARACTERS = 65_536;
const MAX_PLACEHOLDERS = 100;

/** An image or a tag would have a preview fetch an address, which could be made of the prompts. */
const FETCHES = /!(?=\[)|<(?!!--|\s|\/?(?:details|summary|br|hr|b|i|sub|sup|kbd) ?\/?>)/gi;

/** The end of a text after which a new word begins, perhaps in emphasis or quotes. */
const APART = /(?:^|\s)[*_"'(>]{0,8}$/;

/** Why a template cannot be used, if it cannot. */
export function templateFault(template: string): string | undefined {
  if (template.includes("\0")) return "it is not UTF-8 text (UTF-16, perhaps)";
  if (template.length > MAX_TEMPLATE_CHARACTERS) return "it is larger than 64 KiB";
  const placeholders = template.match(PLACEHOLDER)?.length ?? 0;
  return placeholders > MAX_PLACEHOLDERS ? `it has more than ${MAX_PLACEHOLDERS} placeholders` : undefined;
}

/** Fills in each placeholder once, so that one inside a prompt stays text. An unknown one is left as it is. */
export function fillTemplate(template: string, values: Record<string, string | number>): string {
  const text = printable(template.replace(/\r\n?/g, "\n")).replace(FETCHES, (opener) =>
    opener === "!" ? "&#33;" : "&lt;",
  );
  return text.replace(PLACEHOLDER, (placeholder, name: string, at: number) => {
    if (!Object.hasOwn(values, name)) return placeholder;
    const value = String(values[name]);
    // Joined to an address, a prompt would be sent along when the link is followed.
    if (name === "initialPrompt" && !value.includes("\n") && !APART.test(text.slice(0, at))) return ` ${value}`;
    // A fence holds only if it begins its line and ends it.
    const before = at > 0 && text[at - 1] !== "\n" ? "\n" : "";
    const after = /[^\n]/.test(text[at + placeholder.length] ?? "") ? "\n" : "";
    return value.includes("\n") ? before + value + after : value;
  });
}
