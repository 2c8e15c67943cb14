import type { FileDiff } from "../../model/change.ts";
import { COSMETIC, type Finding, low, mid } from "../finding.ts";
import { compareApi, newFeatures } from "./api.ts";
import { compareContracts } from "./contracts.ts";
import { type Blocks, tokenize } from "./lexer.ts";
import { byWeight, editedDeclarations, judgeLogic, weighEdit } from "./logic.ts";
import { indexOutline, type Language } from "./outline.ts";
import type { Syntax } from "./syntax.ts";
import { flatten } from "./tokens.ts";

/** Judges a file in a language whose declarations we can read, as if every export had users. */
export const sourceIn =
  (language: Language) =>
  (diff: FileDiff): Finding[] => {
    const blocks: Blocks = new Map();
    const outlineOf = (text: string | null) =>
      indexOutline(language.outline(tokenize(text ?? "", language.syntax, diff.partial, blocks), diff));
    const [before, after] = [outlineOf(diff.before), outlineOf(diff.after)];
    const edited = editedDeclarations(before, after);
    const features = language.internal?.test(diff.path) ? [] : newFeatures(before, after);
    const logic = diff.after === null ? [deletion(edited.length > 0)] : judgeLogic(edited, before, after);
    const api = [...compareApi(before, after, language), ...features];
    return [
      ...api,
      ...compareContracts(diff.path, edited),
      ...logic.filter(({ kind }) => kind !== "format" || api.length === 0),
    ];
  };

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
