/** Tells what a person typed from what Claude Code itself puts in the user's place. */
import { between } from "../content.ts";

const MACHINE_TAGS = [
  ...["task-notification", "system-reminder", "agent-message", "teammate-message", "cross-session-message"],
  ...["local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-stdout", "bash-stderr"],
].join("|");

const MACHINE_BLOCK = new RegExp(`^<(${MACHINE_TAGS})(?=[\\s>])`, "i");
/** These are put around a real prompt, so they are taken off, and the rest is judged by itself. */
const CONTEXT_BLOCK = /^<(system-reminder|ide_opened_file|ide_selection)(?=[\s>])/i;
/** A notice in brackets is a person's quotation if a sentence goes on after it. */
const MACHINE_OPENING =
  /^(\[(Request interrupted|Skipping)(?![^\]\n]*\] +\p{L})|\[SYSTEM NOTIFICATION|The user doesn't want to proceed)/u;

/** The person's words, or undefined if there are none. A prompt that only mentions one of the tags is kept whole. */
export function typedText(raw: string): string | undefined {
  let text = raw.trim();
  for (let tag = text.match(CONTEXT_BLOCK)?.[1]; tag; tag = text.match(CONTEXT_BLOCK)?.[1]) {
    const end = text.indexOf(`</${tag}>`);
    if (end < 0) break;
    text = text.slice(end + tag.length + 3).trim();
  }
  if (/^<command-(name|message)>/.test(text)) {
    const name = between(text, "command-name")?.replace(/^\/?/, "/");
    return name && `${name} ${between(text, "command-args") ?? ""}`.trim();
  }
  if (text.startsWith("<bash-input>")) return `!${between(text, "bash-input") ?? ""}`;
  if (!text || MACHINE_OPENING.test(text) || isMachineBlock(text)) return undefined;
  const reminder = text.endsWith("</system-reminder>") ? text.indexOf("\n<system-reminder>") : -1;
  return reminder < 0 ? text : text.slice(0, reminder).trim();
}

/** "<system-reminder> tags break our parser" is a prompt: no sentence goes on from a real block's last tag. */
function isMachineBlock(text: string): boolean {
  const tag = text.match(MACHINE_BLOCK)?.[1];
  if (tag === undefined) return false;
  const lastTag = Math.max(0, text.lastIndexOf(`</${tag}>`));
  return !/^<\/?[\w-]+> +[\p{L}\w]/u.test(text.slice(lastTag));
}

/** The call that started the background task which a notification reports on. */
export const notifyingCall = (raw: string): string | undefined => raw.match(/<tool-use-id>([\w-]+)</)?.[1];
