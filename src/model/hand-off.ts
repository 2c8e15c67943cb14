/**
 * The text of a turn that began with a hand-off brief and no word of the person's. It has a row in `prompts`, so that its
 * work has a turn, but is not counted, searched or published as a prompt.
 */
export const BRIEF_ALONE = "(hand-off brief)";

export const isTyped = ({ text }: { text: string }): boolean => text !== BRIEF_ALONE;

/** The same, as a condition on `prompts`. */
export const IS_TYPED = `text != '${BRIEF_ALONE}'`;
