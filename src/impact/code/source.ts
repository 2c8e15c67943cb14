import type { FileDiff } from "../../model/change.ts";
import { COSMETIC, type Finding, low, mid, midOrHigh } from "../finding.ts";
import { compareApi } from "./api.ts";
import { compareContracts } from "./contracts.ts";
import { type Blocks, tokenize } from "./lexer.ts";
import { byWeight, editedDeclarations, judgeLogic, weighEdit } from "./logic.ts";
import { indexOutline, type Language, type Outline } from "./outline.ts";
import type { Syntax } from "./syntax.ts";
import { flatten } from "./tokens.ts";

const outlineOf = (text: string | null, language: Language, diff: FileDiff, blocks?: Blocks): Outline =>
  indexOutline(language.outline(tokenize(text ?? "", language.syntax, diff.partial, blocks), diff));

/** Judges a file in a language whose declarations we can read. */
export const sourceIn =
  (language: Language) =>
  (diff: FileDiff, siblings: FileDiff[]): Finding[] => {
    const blocks: Blocks = new Map();
    const before = outlineOf(diff.before, language, diff, blocks);
    const after = outlineOf(diff.after, language, diff, blocks);
    const edited = editedDeclarations(before, after);
    const api = compareApi(before, after, language, (key) =>
      language.spansFolder ? declaredIn(siblings, language).get(key) : undefined,
    );
    const isInternal = language.internal?.test(diff.path);
    return [
      ...api.map((finding) =>
        isInternal && finding.level === "high" ? midOrHigh(`${finding.reason} in an internal module`) : finding,
      ),
      ...compareContracts(diff.path, edited),
      ...(diff.after === null ? [deletion(edited.length > 0)] : judgeLogic(edited, before, after)),
    ];
  };

const folders = new WeakMap<FileDiff[], Outline>();

/** All that the changed files of one folder now export. It is read once, and only if a name has left one of them. */
function declaredIn(siblings: FileDiff[], language: Language): Outline {
  const entries = () => siblings.flatMap((diff) => [...outlineOf(diff.after, language, diff)]);
  return folders.getOrInsertComputed(siblings, () => new Map(entries().filter(([, { exposed }]) => exposed.length)));
}

const deletion = (hadCode: boolean): Finding =>
  hadCode ? mid("deletes the file") : low("deletes a file with no code");

export const rowOf = (text: string | null, syntax: Syntax): string[] => flatten(tokenize(text ?? "", syntax));

/** Judges code in any other language, by the size of the change alone. */
export const codeIn =
  (syntax: Syntax) =>
  (diff: FileDiff): Finding[] => {
    const [before, after] = [rowOf(diff.before, syntax), rowOf(diff.after, syntax)];
    if (diff.after === null) return [deletion(before.length > 0)];
    if (Bun.deepEquals(before, after)) return [COSMETIC];
    const reasons =
      diff.before === null
        ? { small: "adds a short file", large: "adds new logic" }
        : { small: "makes a small edit", large: "changes logic" };
    return [byWeight(weighEdit(before, after), reasons)];
  };
