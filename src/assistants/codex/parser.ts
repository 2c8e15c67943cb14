import { between, contentText, inclusiveUsage, mediaNote, timeOf } from "../content.ts";
import { type Fields, fields, list, number, text, word } from "../fields.ts";
import type { ItemMeta, Parser, Sink } from "../format.ts";
import type { Header } from "../history.ts";
import { callReader } from "./calls.ts";
import { typedText } from "./prompt.ts";

/** What Codex itself says in the user's role. */
const INJECTED = /^\s*(<\/?[a-z_]+[ >]|# AGENTS\.md instructions|Warning: |Another language model started)/;
const TIME_ORDERED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7/;

export function parser(out: Sink, header: Header): Parser {
  const calls = callReader(out);
  const prompts = twins(prompt);
  const replies = twins((origin, said) => out.say(origin, "reply", said));
  /** Where each prompt that still stands begins. */
  const turns: number[] = [];
  const turn = { key: undefined as string | undefined, known: false, prompts: 0 };
  const place: ItemMeta = {};
  let paginated = false;
  let lastTyped: string | undefined;
  let lastTotal: number | undefined;

  function settle(): void {
    prompts.settle();
    replies.settle();
  }

  function prompt(origin: ItemMeta, raw: string): void {
    const typed = typedText(raw);
    // A fork copies its parent's turns under new times, but with their old ids.
    const id = turn.key && `${turn.key}:${turn.prompts}`;
    out.prompt({ ...origin, id }, typed, { turnKey: turn.key, queued: (!!id && turn.prompts > 0) || undefined });
    turn.prompts++;
  }

  function promptEvent(origin: ItemMeta, typed: string): void {
    replies.settle();
    prompts.best(origin);
    lastTyped = typed;
    turns.push(out.offset);
    prompt(origin, typed);
    if (!turn.known) out.lacksContext();
  }

  function readUserMessage(origin: ItemMeta, content: unknown, wrapped: boolean): void {
    const whole = contentText(content);
    const command = whole.startsWith("<user_shell_command>") && between(whole, "command");
    const typed = command ? `!${command}` : contentText(content, (part) => (INJECTED.test(part) ? undefined : part));
    if (!typed) return;
    replies.settle();
    if (command || !wrapped) prompt(origin, typed);
    else if (!paginated && !(lastTyped && typed.startsWith(lastTyped))) prompts.spare(origin, typed);
    if (wrapped && !turn.known) out.lacksContext();
  }

  function readResponse(origin: ItemMeta, item: Fields, wrapped: boolean): void {
    if (item.type === "message" && item.role !== "assistant") {
      if (item.role === "user") readUserMessage(origin, item.content, wrapped);
      return;
    }
    prompts.settle();
    if (item.type === "message") {
      const first = replies.best({ ...origin, id: word(item.id) });
      out.say(first, "reply", contentText(item.content));
      return;
    }
    replies.settle();
    if (item.type === "reasoning")
      out.say(
        { ...origin, id: word(item.id) },
        "thinking",
        contentText([...list(item.summary), ...list(item.content)]),
      );
    else calls.readResponse(origin, item);
  }

  function readEvent(origin: ItemMeta, event: Fields): void {
    const item = event.type === "item_completed" ? fields(event.item) : event;
    switch (item.type) {
      case "task_started":
      case "turn_started":
        endTurn();
        Object.assign(turn, { key: word(item.turn_id), known: true, prompts: 0 });
        out.checkpoint();
        break;
      case "user_message": {
        const images = [...list(item.images), ...list(item.local_images)].map(() => mediaNote(undefined));
        promptEvent(origin, contentText([...images, text(item.message)]));
        break;
      }
      case "UserMessage":
        promptEvent(origin, contentText(item.content));
        break;
      case "agent_message":
      case "AgentMessage":
        prompts.settle();
        replies.spare({ ...origin, id: word(item.id) }, contentText(item.message ?? item.content));
        break;
      case "token_count":
        readTokens(origin, fields(item.info));
        break;
      case "thread_rolled_back":
        rollBack(number(item.num_turns) ?? 0);
        break;
      default:
        calls.readTrace(origin, item, settle);
    }
  }

  function rollBack(count: number): void {
    endTurn();
    if (count >= 1) out.rewind(count > turns.length ? 0 : (turns.at(-count) ?? 0));
    turns.length = Math.max(0, turns.length - Math.max(0, Math.floor(count)));
  }

  /** The count is repeated unchanged at times, and a fork repeats its parent's, which the parent has paid. */
  function readTokens(origin: ItemMeta, info: Fields): void {
    const totals = fields(info.total_token_usage);
    const total = number(totals.total_tokens ?? totals.input_tokens);
    if (total === undefined || total === lastTotal) return;
    lastTotal = total;
    if (header.forkOf && turn.key && TIME_ORDERED_ID.test(turn.key) && turn.key < header.sessionKey) return;
    const last = fields(info.last_token_usage);
    const { input_tokens, output_tokens, cached_input_tokens, cache_write_input_tokens } = last;
    const usage = inclusiveUsage(input_tokens, output_tokens, cached_input_tokens, cache_write_input_tokens);
    out.usage({ ...origin, id: `usage:${header.sessionKey}:${total}` }, usage);
  }

  function endTurn(): void {
    settle();
    calls.endTurn();
  }

  function readRecord(record: Fields): void {
    const payload = fields(record.payload);
    const origin = { at: timeOf(record.timestamp), offset: out.offset, cwd: place.cwd, model: place.model };
    paginated ||= record.ordinal !== undefined || payload.history_mode === "paginated";
    if (record.type === "event_msg") readEvent(origin, payload);
    else if (record.type === "response_item") readResponse(origin, payload, true);
    else if (record.type === "turn_context") {
      place.cwd = word(payload.cwd);
      place.model = word(payload.model);
      // Where turns have no ids there is nothing to miss.
      turn.known ||= payload.turn_id === undefined;
    } else if (record.type && !record.payload) readResponse(origin, record, false);
  }

  return { readRecord, end: endTurn };
}

/** Codex writes each message twice, in either order. The better copy is used, and the spare only if it stands alone. */
function twins(emit: (origin: ItemMeta, text: string) => void) {
  let spares: [ItemMeta, string][] = [];
  let awaitsSpare = false;
  return {
    /** Returns the origin of whichever came first, so that the id is the same when a file ends between the two. */
    best(origin: ItemMeta): ItemMeta {
      const first = spares.at(-1)?.[0] ?? origin;
      awaitsSpare = spares.length === 0;
      spares = [];
      return first;
    },
    spare(origin: ItemMeta, text: string): void {
      if (!awaitsSpare) spares.push([origin, text]);
      awaitsSpare = false;
    },
    settle(): void {
      for (const spare of spares.splice(0)) emit(...spare);
      awaitsSpare = false;
    },
  };
}
