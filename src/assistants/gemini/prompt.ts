import { contentText } from "../content.ts";

/** What a start hook returned is put before the first prompt. */
const HOOK_CONTEXT = /^\s*<hook_context>[\s\S]*?<\/hook_context>/;
const INJECTED = /^\s*(<(session_context|hook_context|system_note|state_snapshot)>|System: Please continue\.)/;
const SHELL_ESCAPE = /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n/;

/** The person's words, whether a hook or a chat gives them. Empty if there are none. */
export function typedText(content: unknown): string {
  const typed = contentText(content, (whole) => {
    const part = whole.replace(HOOK_CONTEXT, "");
    return INJECTED.test(part) ? undefined : part;
  });
  const command = typed.match(SHELL_ESCAPE)?.[1];
  return command ? `!${command}` : (typed.split("\n--- Content from referenced files ---", 1)[0] ?? "").trim();
}
