import { contentText } from "../content.ts";
import { typedText as byShape } from "../typed-text.ts";

/** What Gemini CLI says to a model that has stopped short, or goes round in circles. */
const NUDGE = /^(System: (Please continue\.|Potential loop detected)|\[System: )/;
const SHELL_ESCAPE = /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n/;
/** What was typed while a turn was running. */
const STEERING = /^User (?:steering update|hints):\n<user_input>\n([\s\S]*)\n<\/user_input>/;

export const isSteering = (part: string): boolean => STEERING.test(part);

function translate(text: string): string | undefined {
  const command = text.match(SHELL_ESCAPE)?.[1];
  return command ? `!${command}` : NUDGE.test(text) ? "" : text.match(STEERING)?.[1];
}

/** The person's words, whether a hook or a chat gives them. Empty if there are none. */
export function typedText(content: unknown): string {
  const typed = contentText(content, (part) => byShape(part, translate));
  return (typed.split("\n--- Content from referenced files ---", 1)[0] ?? "").trim();
}
