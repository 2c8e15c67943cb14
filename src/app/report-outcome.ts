/** The slow path of a hook: for a person who asks what happened, and for a generic `end`, which finishes its work. */
import { writeSync } from "node:fs";
import { drain } from "../record/drain.ts";
import type { Outcome } from "../record/record-event.ts";
import { startWorker } from "../runtime/post-event.ts";
import { outcomeOf } from "../store/receipts.ts";
import { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { messageOf } from "../system/failure.ts";
import { printable } from "../text/inert.ts";
import { flush } from "./worker.ts";

const PATIENCE_MS = 500;

export async function reportOutcome(context: Context, eventFile: string, verbose: boolean): Promise<void> {
  const say = (line: string) => verbose && writeSync(2, `${printable(line)}\n`);
  let outcome: Partial<Outcome>;
  try {
    using store = new Store(context, PATIENCE_MS);
    drain({ context, store });
    outcome = outcomeOf(store, eventFile);
  } catch (error) {
    say(`The event waits in the inbox: ${messageOf(error)}`);
    return startWorker(context);
  }
  if (outcome.summary) say(outcome.summary);
  if (!outcome.endedGeneric) return startWorker(context);
  for (const trouble of await flush({ context, store: new Store(context) }, outcome.endedGeneric))
    say(`${trouble.kind}: ${trouble.reason}`);
}
