/** What the filter keeps of a turn. */
import type { ShownStep, ShownTurn } from "../../../report/shown-turn.ts";
import { holds } from "../parts/filter.tsx";

/** All of a step's text, folded or not. */
export function textsOf(step: ShownStep): string[] {
  if (step.type !== "call") return [step.text, (step.type === "decision" && step.question) || ""];
  const edited = step.edits.flatMap(({ path, from = "", diff }) => [
    path,
    from,
    ...(diff?.hunks.map(({ lines }) => lines.join("\n")) ?? []),
  ]);
  return [step.tool, step.summary, step.input ?? "", step.output ?? "", ...edited];
}

export const stepMatches = (step: ShownStep, words: string[]): boolean =>
  words.length === 0 || holds(words, ...textsOf(step));

export const turnMatches = ({ prompt, intent, files, steps }: ShownTurn, words: string[]): boolean =>
  holds(words, prompt, intent?.title, ...files) || steps.some((step) => stepMatches(step, words));
