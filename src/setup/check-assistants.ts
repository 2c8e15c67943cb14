/** For each assistant: are our hooks in its settings, is anything turning them off, and do its events arrive? */

import { isAssistant, SETUPS, type SetupName } from "../assistants/setups.ts";
import { loadConfig } from "../config/load.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { AssistantName } from "../model/assistant.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sessionByKey } from "../store/find-sessions.ts";
import { forgottenOf } from "../store/forgotten.ts";
import type { Context } from "../system/context.ts";
import { duration, MINUTE } from "../text/format.ts";
import { findTranscripts, tryTranscript } from "../transcript/find.ts";
import { installedAssistants } from "./assistant-pieces.ts";
import { checkFiles, checkSwitches, silenceHint } from "./check-hooks.ts";
import { type Diagnosis, failed, fine, initCommand, warning } from "./diagnosis.ts";
import { type Receipt, USER } from "./receipts.ts";

/** An assistant goes on writing its transcript for a while after its last event. */
const WRITE_LAG_MS = 10 * MINUTE;
const LATEST_TRANSCRIPTS = 50;

export async function checkAssistants(
  context: Context,
  receipts: Receipt[],
  checkout?: Checkout,
  runtime?: Runtime,
): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const name of new Set([...receipts.flatMap((each) => each.assistants), ...installedAssistants(context)])) {
    const setup = SETUPS[name](context);
    const receipt = receipts.find((each) => each.assistants.includes(name));
    if (!receipt) {
      const hint = `Run \`${initCommand(receipts[0] as Receipt)} --assistant ${name}\`.`;
      if (setup.hooks || setup.plugins) findings.push(warning(setup.title, "installed, but not set up", hint));
      continue;
    }
    const faults = [...checkFiles(setup, receipt, checkout), ...checkSwitches(setup, checkout)];
    findings.push(...faults);
    if (faults.some((fault) => fault.status === "failed")) continue;
    if (!isAssistant(name))
      findings.push(...(faults.length ? [] : [fine(setup.title, "the MCP server is registered")]));
    else if (runtime) findings.push(await checkEvents(runtime, name, receipt));
  }
  return findings;
}

async function checkEvents(runtime: Runtime, name: SetupName & AssistantName, receipt: Receipt): Promise<Diagnosis> {
  const setup = SETUPS[name](runtime.context);
  const { title, lastStep } = setup;
  const latest = `SELECT max(active_at) FROM sessions WHERE assistant = ?1 AND origin = 'hook' AND (?2 OR id IN (
    SELECT session_id FROM visits JOIN checkouts ON checkouts.id = checkout_id WHERE repository = ?3))`;
  const [heardAt] = runtime.store.column<number | null>(latest, name, receipt.scope === USER, receipt.scope);
  const unheard = await unheardTranscript(runtime, name, receipt, Math.max(heardAt ?? 0, receipt.since[name] ?? 0));
  if (unheard) {
    const hint = `${silenceHint(setup, receipt)} \`convtrack import\` takes in what was missed.`;
    return failed(title, `it has written a new transcript, but no event has arrived (${unheard})`, hint);
  }
  if (!heardAt) return fine(title, "hooks are in place; no event yet", lastStep);
  return fine(title, `hooks are in place; last event ${duration(Math.max(0, runtime.context.now() - heardAt))} ago`);
}

/** The path of a transcript, written after `since`, of a session that should have been recorded. */
async function unheardTranscript({ context, store }: Runtime, name: AssistantName, { scope }: Receipt, since: number) {
  const recent = findTranscripts(context, { assistant: name }).filter((file) => file.modifiedAt > since);
  for (const { path, modifiedAt } of recent.slice(0, LATEST_TRANSCRIPTS)) {
    const transcript = await tryTranscript(path);
    if (!transcript || transcript.subagentOf || forgottenOf(store, transcript.sessionKey).length) continue;
    const checkout = transcript.cwd ? findCheckout(transcript.cwd) : undefined;
    if ((scope !== USER && checkout?.commonDir !== scope) || !loadConfig(context, checkout).settings.enabled) continue;
    const session = sessionByKey(store, transcript.sessionKey);
    if (session?.origin !== "hook" || modifiedAt > Math.max(session.active_at, session.ended_at ?? 0) + WRITE_LAG_MS)
      return path;
  }
  return undefined;
}
