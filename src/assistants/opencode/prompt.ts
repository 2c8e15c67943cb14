import { mediaNote } from "../content.ts";
import { type Fields, text } from "../fields.ts";
import { typedText } from "../typed-text.ts";

/** What plugins that keep a model at work send in the person's name. */
const DIRECTIVE = /^\[SYSTEM (DIRECTIVE|REMINDER)\b|<!-- OMO_INTERNAL_INITIATOR -->$/;

/** The person's words in a message's parts, whether the plugin or the database gives them. Empty if there are none. */
export function typedIn(parts: Fields[]): string {
  return parts.flatMap((part) => (part.synthetic || part.ignored ? [] : (wordsOf(part) ?? []))).join("\n");
}

function wordsOf({ type, text: words, mime, command, prompt }: Fields): string | undefined {
  if (type === "text") return typedText(unquoted(text(words) ?? ""), (rest) => (DIRECTIVE.test(rest) ? "" : undefined));
  // A command that a subagent carries out.
  if (type === "subtask") return [command && `/${command}`, prompt].filter(Boolean).join(" ");
  // A file that is mentioned has its name in the text.
  return type === "file" && /^image\/|pdf$/.test(text(mime) ?? "") ? mediaNote(text(mime)) : undefined;
}

/** `run` puts quotes around an argument that has a space in it, and what it was piped on the next line. */
function unquoted(prompt: string): string {
  if (!prompt.startsWith('"')) return prompt;
  const end = prompt.slice(1).search(/(?<!\\)"/) + 1;
  const [inside, rest] = [prompt.slice(1, end), prompt.slice(end + 1)];
  return end && inside.includes(" ") && /^(\n|$)/.test(rest) ? inside.replaceAll('\\"', '"') + rest : prompt;
}
