/** For each assistant: are our hooks in its settings, is anything turning them off, and do its events arrive? */

import { isAbsolute, join } from "node:path";
import { fields } from "../assistants/fields.ts";
import type { AssistantSetup } from "../assistants/setup.ts";
import { isAssistant, SETUPS, type SetupName } from "../assistants/setups.ts";
import { loadConfig } from "../config/load.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import type { AssistantName } from "../model/assistant.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sessionByKey } from "../store/find-sessions.ts";
import { forgottenOf } from "../store/forgotten.ts";
import type { Context } from "../system/context.ts";
import { messageOf, orUndefined } from "../system/failure.ts";
import { readText } from "../system/files.ts";
import { duration, MINUTE } from "../text/format.ts";
import { findTranscripts, tryTranscript } from "../transcript/find.ts";
import { installedAssistants } from "./assistant-pieces.ts";
import { type Diagnosis, failed, fine, initCommand, warning } from "./diagnosis.ts";
import { sendsEvents } from "./pieces.ts";
import { changes, planParts } from "./plan.ts";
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

function checkFiles({ title, hooks, plugins }: AssistantSetup, receipt: Receipt, checkout?: Checkout): Diagnosis[] {
  const hint = `Run \`${initCommand(receipt)}\`.`;
  const part = receipt.parts[receipt.scope === USER ? USER : (checkout?.root ?? "")];
  const pieces = part?.filter((piece) => piece.owner === title);
  if (!pieces?.length) return [failed(title, "this work tree is not set up", hint)];
  return [...Map.groupBy(pieces, (piece) => `${piece.purpose} ${piece.path}`).values()].flatMap((group) => {
    const report = group.some(sendsEvents) || !(hooks || plugins) ? failed : warning;
    try {
      const edits = planParts({ ...receipt, parts: {} }, { group }).edits.filter(changes);
      return edits.map(({ path }) => report(title, `${path} lacks our ${group[0]?.purpose}, or has been edited`, hint));
    } catch (error) {
      return report(title, messageOf(error), `Mend it, then run \`${initCommand(receipt)}\`.`);
    }
  });
}

function checkSwitches({ title, hooks }: AssistantSetup, checkout?: Checkout): Diagnosis[] {
  if (!hooks?.offSwitches) return [];
  const { files, switches } = hooks.offSwitches;
  const settings = files.flatMap((file) => {
    const path = isAbsolute(file) ? file : checkout && join(checkout.root, file);
    return path ? { path, content: parseLeniently(path) } : [];
  });
  return switches.flatMap(({ at, value }) => {
    const found = settings.map(({ path, content }) => ({
      path,
      value: at.reduce((inner, key) => fields(inner)[key], content),
    }));
    const deciding = found.findLast((each) => each.value !== undefined);
    if (!deciding || ![deciding.value].flat().includes(value)) return [];
    return failed(title, `its hooks are turned off by ${at.join(".")} in ${deciding.path}`, "Remove that setting.");
  });
}

/** A file that cannot be read turns nothing off; if it holds our hooks, `checkFiles` has said so. */
const parseLeniently = (path: string): unknown =>
  orUndefined(() => (path.endsWith(".toml") ? Bun.TOML : Bun.JSONC).parse(readText(path) ?? ""));

async function checkEvents(runtime: Runtime, name: SetupName & AssistantName, receipt: Receipt): Promise<Diagnosis> {
  const { title, lastStep, hooks } = SETUPS[name](runtime.context);
  const latest = `SELECT max(active_at) FROM sessions WHERE assistant = ?1 AND origin = 'hook' AND (?2 OR id IN (
    SELECT session_id FROM visits JOIN checkouts ON checkouts.id = checkout_id WHERE repository = ?3))`;
  const [heardAt] = runtime.store.column<number | null>(latest, name, receipt.scope === USER, receipt.scope);
  const unheard = await unheardTranscript(runtime, name, receipt, Math.max(heardAt ?? 0, receipt.since[name] ?? 0));
  if (unheard) {
    const trust = receipt.scope !== USER && hooks?.needsTrust ? "Trust this folder in it. " : "";
    const hint = `${trust}${lastStep ?? "Restart it, and check that it trusts the folder."} \`convtrack import\` takes in what was missed.`;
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
