import { sandboxedHooks } from "../assistants/sandboxed.ts";
import { stricterVariables } from "../config/stricter.ts";
import { leave } from "../runtime/left-events.ts";
import type { Envelope } from "../runtime/post-event.ts";
import { Workspaces } from "../runtime/workspaces.ts";
import type { Context } from "../system/context.ts";
import { orUndefined } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { isSandboxed } from "../system/sandbox.ts";
import { readDelivery } from "./inbox-files.ts";

/** For an assistant's hook that could not reach the inbox. False unless that is the doing of the assistant's sandbox. */
export function leaveEvent(context: Context, envelope: Envelope, payload: string): boolean {
  const hooks = sandboxedHooks(context);
  if (!hooks || envelope.from !== hooks.assistant || !isSandboxed(context)) return false;
  const variables = stricterVariables(envelope.variables);
  // The event may wait for days, and recording be on again by then. The strictest sandbox hides some of the settings.
  const delivery = orUndefined(() => readDelivery(new Workspaces(context), envelope, payload));
  if (delivery && !delivery.home.config.settings.enabled) {
    // Only a prompt is needed, to keep its turn in the transcript out too.
    if (delivery.event?.type !== "prompt") return true;
    variables.TRACKER_ENABLED = "false";
  }
  leave(context, makePrivateFolder(hooks.folder), { ...envelope, variables }, payload);
  return true;
}
