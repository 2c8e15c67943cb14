/** The parts of a `why`, in the order in which they were said, each with a label that says whose words they are. */

const DECISION_LABELS = {
  answer: "Decided",
  correction: "Corrected",
  refusal: "Refused a call",
  "plan-refusal": "Refused a plan",
};

interface Told {
  ai: {
    prompt: string | null;
    intent: {
      title: string;
      source: string;
      request: string | null;
      proposal: string | null;
      plan: { heading: string; text: string } | null;
      decisions: { kind: keyof typeof DECISION_LABELS; text: string }[];
      step: string | null;
    } | null;
  };
  explanation: string | null;
}

export interface StoryPart {
  label: string;
  text: string;
  isAssistants: boolean;
}

/** Unless the story is told in `full`, only the last so many. */
const MAX_DECISIONS = 2;

export function storyParts({ ai: { prompt, intent }, explanation }: Told, full: boolean): StoryPart[] {
  const { request, proposal, plan, decisions = [], step, source, title = "" } = intent ?? {};
  const heading = plan?.heading ?? (source === "plan" ? title.replace(/\.\.\.$/, "") : "");
  // It may be the one that opens a session with its plan, which nobody typed.
  const quotesPlan = !!heading && !!prompt?.includes(heading);
  const isAnswer = !!(request || proposal) || source === "proposal";
  const ownDecisions = decisions.filter(({ text }) => text !== prompt).slice(full ? 0 : -MAX_DECISIONS);
  const part = (label: string, text?: string | null, isAssistants = false) =>
    text ? [{ label, text, isAssistants }] : [];
  return [
    part("Asked", request),
    part("Assistant proposed", proposal, true),
    part(quotesPlan ? "Prompt" : isAnswer ? "Answered" : "Asked", prompt ?? "The prompt was not shared."),
    part("Assistant planned", plan?.text, true),
    ...ownDecisions.map(({ kind, text }) => part(DECISION_LABELS[kind], text)),
    part("Assistant, writing", step, true),
    part("Assistant, after", full || !step ? explanation : null, true),
  ].flat();
}
