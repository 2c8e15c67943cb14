import { contentText, inclusiveUsage, timeOf } from "../content.ts";
import { argumentsOf, type Fields, fields, list, number, text, word } from "../fields.ts";
import { UUID } from "../folders.ts";
import type { ItemMeta, Parser, Sink } from "../format.ts";
import type { Header } from "../history.ts";

const SHELL_ENDING = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;

const usageOf = ({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Fields) =>
  inclusiveUsage(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens);

/** Reads the stream of events that Copilot CLI and VS Code's agent both write, each with tools of its own. */
export function eventParser(out: Sink, header: Header): Parser {
  const requested = new Set<string>();
  let cwd: string | undefined;
  let countsEachResponse = false;

  function call(origin: ItemMeta, id: unknown, tool: unknown, input: unknown): void {
    const key = text(id) ?? "";
    requested.add(key);
    out.call({ ...origin, id: origin.id && `${origin.id}:${key}` }, key, word(tool) ?? "tool", argumentsOf(input));
  }

  function complete({ toolCallId, success, result, error, shellExecution }: Fields): void {
    const key = text(toolCallId) ?? "";
    const told = contentText(fields(result).content ?? fields(error).message ?? error);
    const ending = told.slice(-100).match(SHELL_ENDING);
    const exitCode = number(fields(shellExecution).exitCode) ?? Number(ending?.[1] ?? 0);
    const output = ending ? told.slice(0, -ending[0].length) : told;
    requested.delete(key);
    out.result(key, { output, failed: success === false || exitCode !== 0, result });
  }

  function prompt(origin: ItemMeta, data: Fields): void {
    // Skills, schedules and other agents speak in the user's role too, and say so.
    if (!origin.subagent && (data.isAutopilotContinuation || (word(data.source) ?? "user") !== "user")) return;
    const queued = data.delivery === "steering" || undefined;
    if (!origin.subagent && !queued && (cwd ?? header.cwd) === header.cwd) out.checkpoint();
    out.prompt(origin, text(data.content)?.trim(), { queued });
  }

  function readRecord(record: Fields): void {
    const data = fields(record.data);
    const origin: ItemMeta = {
      id: word(record.id)?.match(UUID)?.[0],
      at: timeOf(record.timestamp),
      cwd,
      model: word(data.model),
      subagent: word(record.agentId ?? data.parentToolCallId),
    };
    switch (record.type) {
      case "user.message":
        prompt(origin, data);
        return;
      case "tool.user_requested":
        out.prompt(origin, `!${text(fields(data.arguments).command) ?? ""}`);
        return;
      case "assistant.message":
        out.say({ ...origin, id: origin.id && `${origin.id}:thinking` }, "thinking", text(data.reasoningText));
        out.say(origin, "reply", text(data.content));
        for (const each of list(data.toolRequests).map(fields))
          call(origin, each.toolCallId, each.name, each.arguments);
        return;
      case "tool.execution_start":
        if (requested.has(text(data.toolCallId) ?? "")) return;
        call(origin, data.toolCallId, data.toolName, data.arguments);
        out.lacksContext();
        return;
      case "tool.execution_complete":
        complete(data);
        return;
      case "session.resume":
      case "session.context_changed":
        cwd = word(fields(data.context).cwd ?? data.cwd) ?? cwd;
        return;
      case "session.usage_record":
        countsEachResponse = true;
        out.usage({ ...origin, model: word(fields(data.usage).model) }, usageOf(fields(data.usage)));
        return;
      case "session.shutdown":
        if (countsEachResponse || data.accountingSnapshot) return;
        // Older versions give only the session's totals so far, and each replaces the one before.
        for (const [model, metrics] of Object.entries(fields(data.modelMetrics))) {
          const id = `usage:${header.sessionKey}:${model}`;
          out.usage({ ...origin, id, model }, usageOf(fields(fields(metrics).usage)));
        }
    }
  }

  return { readRecord };
}
