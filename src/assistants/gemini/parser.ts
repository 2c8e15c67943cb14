import { answersIn } from "../answers.ts";
import { between, contentText, count, inclusiveUsage, timeOf } from "../content.ts";
import { type Fields, fields, list, text, word } from "../fields.ts";
import type { ItemMeta, Parser, Sink } from "../format.ts";
import type { Header } from "../history.ts";
import { workdirOf } from "../workdir.ts";
import { isSteering, typedText } from "./prompt.ts";

/** A message is written again as it grows, and the last writing counts. This many stay open to that. */
const OPEN_MESSAGES = 64;
const ENDED = new Set<unknown>(["success", "error", "cancelled"]);
const PLAN_FEEDBACK = /^Plan rejected\. User feedback: ([\s\S]*)\n\nThe plan is stored at: /;

interface Message {
  record: Fields;
  offset: number;
  /** It has a line of its own. */
  standalone: boolean;
}

export function parser(out: Sink, header: Header): Parser {
  const open = new Map<string, Message>();
  /** Where each closed prompt begins. A rewind goes back to a prompt. */
  const prompts = new Map<string, number>();
  /** True from the header to the first prompt. Later lists repeat earlier messages, or replace them by a summary. */
  let readsList = false;

  function put(record: Fields, offset: number, standalone: boolean): void {
    const id = word(record.id) ?? `@${offset}`;
    const known = open.get(id);
    if (known) known.record = record;
    else if (!out.repeats(id)) open.set(id, { record, offset, standalone });
    readsList &&= !promptIn(record);
    close(OPEN_MESSAGES);
  }

  function close(keep: number): void {
    // Closing many at once is cheaper than closing one for each that opens.
    if (open.size <= 2 * keep) return;
    for (const [id, message] of open) {
      if (open.size <= keep) return;
      open.delete(id);
      const typed = promptIn(message.record);
      if (typed) prompts.set(id, message.offset);
      emit(out, header, `${header.sessionKey}:${id}`, message, typed);
    }
  }

  function rewindTo(id: string): void {
    // An id that was never used takes everything back.
    const from = open.get(id)?.offset ?? prompts.get(id) ?? (out.repeats(id) ? undefined : 0);
    if (from !== undefined) out.rewind(from);
  }

  function readRecord(record: Fields): void {
    if (record.sessionId && open.size === 0) readsList = true;
    const messages = readsList ? list(record.messages ?? fields(record.$set).messages) : [];
    for (const [index, message] of messages.entries()) put(fields(message), out.offset + index, false);
    out.session.title = word(record.summary ?? fields(record.$set).summary) ?? out.session.title;
    if (typeof record.$rewindTo === "string") rewindTo(record.$rewindTo);
    else if (record.type) put(record, out.offset, true);
  }

  return { readRecord, end: () => close(0) };
}

/** `displayContent` is the prompt before its `@` references were expanded. */
function promptIn({ type, displayContent, content }: Fields): string {
  return type === "user" && !holdsResults(content) ? typedText(displayContent ?? content) : "";
}

const holdsResults = (content: unknown): boolean => list(content).some((part) => fields(part).functionResponse);

function emit(out: Sink, { cwd }: Header, id: string, { record, offset, standalone }: Message, typed: string): void {
  const origin: ItemMeta = { id, offset, at: timeOf(record.timestamp), model: word(record.model) };
  if (typed && standalone) out.checkpoint(offset);
  out.prompt(origin, typed);
  if (record.type === "user" && holdsResults(record.content)) {
    const steering = contentText(record.content, (part) => (isSteering(part) ? typedText(part) : undefined));
    out.prompt(origin, steering, { queued: true });
  }
  if (record.type !== "gemini" && record.type !== "model") return;

  const thoughts = list(record.thoughts).map((each) => contentText([fields(each).subject, fields(each).description]));
  out.say({ ...origin, id: `${id}:thinking` }, "thinking", thoughts.join("\n\n"));
  const parts = record.content ?? record.parts;
  out.say(origin, "reply", contentText(Array.isArray(parts) ? parts.filter((part) => !fields(part).thought) : parts));
  for (const [index, call] of list(record.toolCalls).entries())
    emitCall(out, { ...origin, id: `${id}:${index}`, cwd }, fields(call));
  const { input, output, cached, thoughts: thinking, tool } = fields(record.tokens);
  const usage = inclusiveUsage(count(input) + count(tool), count(output) + count(thinking), cached);
  out.usage({ ...origin, id: `usage:${id}` }, usage);
}

function emitCall(out: Sink, origin: ItemMeta, { id, name, args, status, result, resultDisplay }: Fields): void {
  const key = text(id) ?? "";
  const folder = name === "run_shell_command" ? (fields(args).dir_path ?? fields(args).directory) : undefined;
  out.call({ ...origin, cwd: workdirOf(folder, origin.cwd) }, key, word(name) ?? "tool", args);
  if (status === undefined ? result === undefined : !ENDED.has(status)) return;
  const responses = list(result).map((part) => fields(fields(fields(part).functionResponse).response));
  const told = contentText(responses.map((response) => response.error ?? response.output)) || contentText(result);
  let output = told.startsWith("<untrusted_context>") ? (between(told, "untrusted_context") ?? told) : told;
  let failed = status === "error" || status === "cancelled" || responses.some((response) => response.error);
  if (name === "run_shell_command") {
    // A command that ran counts as a success, whatever its exit code.
    failed ||= /^Exit Code: [1-9]/m.test(output.slice(-300));
    output = word(resultDisplay) ?? output;
  }
  out.result(key, { output: output || (text(resultDisplay) ?? ""), failed, result: resultDisplay });
  if (name === "ask_user") out.reactions(origin, key, answersIn(args, output));
  const feedback = name === "exit_plan_mode" && output.match(PLAN_FEEDBACK)?.[1];
  if (feedback) out.reactions(origin, key, [{ kind: "plan-refusal", words: feedback }]);
}
