import { destinationOf } from "../../config/ingest-destination.ts";
import type { Delivery } from "../../ingest/deliver.ts";
import { backlog, discard, preview, retry, sendSession, sentSessions } from "../../ingest/manual.ts";
import { requestFor } from "../../ingest/parts.ts";
import type { Skip } from "../../ingest/plan.ts";
import { shownUrl, whyOff, whyUnsafe } from "../../ingest/policy.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { requireSession } from "../../store/find-sessions.ts";
import type { SessionRow } from "../../store/rows.ts";
import { Failure } from "../../system/failure.ts";
import { counted } from "../../text/format.ts";
import { printable } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import { type Command, misuse } from "../command.ts";
import { columns } from "../layout.ts";
import type { Terminal } from "../terminal.ts";

const MODES = ["status", "retry", "discard", "dry-run"] as const;

export const command: Command = {
  usage: "[session]",
  summary: "Send sessions to Open Brain, or see what is waiting to go",
  about:
    "Once SUPABASE_URL and MCP_ACCESS_KEY are set, sessions go by themselves when they end. Name a session to send one " +
    "that was imported, or recorded while ingest was off. With no name it means this repository's latest session.",
  options: {
    "--dry-run": "Show exactly what would go, or why not",
    "--force": "Send it even if it is short, automated or was cleared",
    "--status": "List what is waiting, refused or out of attempts",
    "--retry": "Send all of that now",
    "--discard": "Give up on all of that",
    "--json": "Print JSON",
  },
  examples: {
    "ingest --dry-run": "See what the latest session would send",
    "ingest 3f2b8c1e": "Send one session now",
    "ingest --retry": "Send what was refused, after mending the key",
  },
  async run(terminal, input) {
    const [mode, other] = MODES.filter((each) => input.flag(each));
    if (other) throw misuse(`--${mode} and --${other} cannot go together`);
    const [name] = input.args;
    const json = input.flag("json");
    const runtime = await terminal.runtime();
    const session = () => requireSession(runtime.store, name, terminal.findCheckout());
    const only = name === undefined ? undefined : session().id;
    const options = { named: name !== undefined, force: input.flag("force") };
    switch (mode) {
      case "status":
        return showStatus(terminal, runtime, json, only);
      case "retry":
        return showDelivery(terminal, await retry(runtime, only), backlog(runtime, only), json);
      case "discard": {
        const discarded = await discard(runtime, only);
        return json ? terminal.json({ discarded }) : terminal.say(`Discarded ${counted(discarded, "part")}.`);
      }
      case "dry-run":
        return showPreview(terminal, await preview(runtime, session(), options), json);
      default: {
        const chosen = session();
        const { skip, delivery } = await sendSession(runtime, chosen, options);
        if (skip)
          throw new Failure(`Session ${shortId(chosen.key)} was not sent: ${skip.reason}`, {
            hint: hintFor(skip, chosen),
          });
        return showDelivery(terminal, delivery, backlog(runtime, chosen.id), json);
      }
    }
  },
};

type Preview = Awaited<ReturnType<typeof preview>>;
type Backlog = ReturnType<typeof backlog>;

function hintFor({ unless }: Skip, { key }: SessionRow): string | undefined {
  // Codex's ids begin with the time, so their first characters are often shared.
  const name = /^[\w.:-]+$/.test(key) ? key : shortId(key);
  return unless && `\`convtrack ingest ${name}${unless === "force" ? " --force" : ""}\` sends it all the same.`;
}

const backlogTable = (unsent: Backlog): string =>
  columns([
    ["Session", "Part", "State", "Attempts", "Next try", "Why"],
    ...unsent.map(({ session_id, part, state, attempts, next_try, error }) => [
      shortId(session_id),
      part ?? "",
      state,
      String(attempts),
      next_try ?? "",
      printable(error ?? ""),
    ]),
  ]);

function showStatus(terminal: Terminal, runtime: Runtime, json: boolean, only?: number) {
  const { settings } = terminal.config();
  const destination = destinationOf(settings);
  const url = destination ? shownUrl(destination) : null;
  const unsent = backlog(runtime, only);
  const sent = sentSessions(runtime.store);
  if (json) return terminal.json({ destination: url, sent_sessions: sent, unsent });
  const off = destination ? whyUnsafe(destination) : whyOff(settings);
  terminal.print(printable(off ? `${off.message}. ${off.hint ?? ""}`.trim() : `Sessions go to ${url}.`));
  terminal.print(`${counted(sent, "session")} sent; ${unsent.length ? "not sent:" : "nothing is waiting."}`);
  if (unsent.length) terminal.print(`\n${backlogTable(unsent)}\n\n\`convtrack ingest --retry\` sends these now.`);
}

function showDelivery(terminal: Terminal, { sent, held }: Delivery, unsent: Backlog, json: boolean): number {
  if (json) terminal.json({ sent_parts: sent, unsent });
  else if (unsent.length === 0) terminal.say(sent ? `Sent ${counted(sent, "part")}.` : "There is nothing new to send.");
  else terminal.say(`Sent ${counted(sent, "part")}. Kept for \`convtrack ingest --retry\`:\n\n${backlogTable(unsent)}`);
  if (held) terminal.say(`Held back: ${printable(held)}`);
  return unsent.length ? 1 : 0;
}

function showPreview(terminal: Terminal, { session, destination, skip, parts }: Preview, json: boolean) {
  const url = shownUrl(destination);
  const requests = parts.map(({ content, number }) => requestFor(content, number));
  if (json)
    return terminal.json({ session_id: session.key, destination: url, skipped: skip?.reason ?? null, requests });
  const name = `Session ${shortId(session.key)}`;
  if (skip)
    return terminal.print(
      `${name} would not be sent: ${printable(skip.reason)}. ${hintFor(skip, session) ?? ""}`.trim(),
    );
  terminal.say(`${name} would go to ${printable(url)} in ${counted(requests.length, "part")}.`);
  for (const { import_key, text } of requests) {
    terminal.say(`\n${printable(import_key)}`);
    terminal.print(printable(text));
  }
}
