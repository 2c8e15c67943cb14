/** One line that makes sense by itself. Unless its source is `prompt` or `request`, the words are the assistant's. */
export interface Title {
  title: string;
  source: "prompt" | "request" | "proposal" | "plan" | "step";
}

export const MAX_TITLE_CHARACTERS = 100;

/** Something that the person settled on the way. */
export interface Decision {
  kind: "correction" | "answer" | "refusal" | "plan-refusal";
  text: string;
}

/** Why an edit was made, in quotations from the conversation. */
export interface Intent extends Title {
  /** The person's words that began this piece of work, if they are not the prompt. */
  request: string | null;
  /** The part of the assistant's earlier reply that the prompt accepts. */
  proposal: string | null;
  plan: { heading: string; text: string } | null;
  decisions: Decision[];
  /** What the assistant said just before the edit, or its task in progress. */
  step: string | null;
}
