/** What `doctor` and `status` need to know about capture. */
import { accessSync, constants, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inboxFolder } from "../runtime/post-event.ts";
import { hasReceipt } from "../store/receipts.ts";
import { explainStoreError, Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { listFolder, makePrivateFolder } from "../system/files.ts";
import { dataFolder } from "../system/folders.ts";
import { isSandboxed } from "../system/sandbox.ts";
import { counted } from "../text/format.ts";
import { drain } from "./drain.ts";
import { enforceCap, setAsideFolder } from "./inbox.ts";

export interface Fault {
  message: string;
  hint?: string;
}

/** Tries the data folder, the store and the inbox, which it drains. Empty if all is well. */
export function captureFaults(context: Context): Fault[] {
  const folder = folderFault(context);
  if (folder) return [folder];
  const faults = [storeFault(context)];
  if (enforceCap(context)) {
    faults.push({
      message: "The inbox is full, so new events are being dropped",
      hint: "Mend the store, then run `convtrack flush`.",
    });
  }
  const setAside = listFolder(setAsideFolder(context)).length;
  if (setAside) {
    faults.push({
      message: `${counted(setAside, "event")} could not be taken in, and ${setAside === 1 ? "is" : "are"} set aside in ${setAsideFolder(context)}`,
      hint: "The log says why. Delete the folder when you have seen them.",
    });
  }
  return faults.filter((fault) => fault !== undefined);
}

function folderFault(context: Context): Fault | undefined {
  const test = join(inboxFolder(context), `${process.pid}.tmp`);
  try {
    makePrivateFolder(inboxFolder(context));
    accessSync(dataFolder(context), constants.W_OK);
    writeFileSync(test, Buffer.alloc(8192));
    return undefined;
  } catch (error) {
    return {
      message: `The data folder ${dataFolder(context)} cannot be written, so nothing is recorded (${messageOf(error)})`,
      hint: isSandboxed(context)
        ? "In an assistant's sandbox this is expected, and commits are still recorded: run `convtrack doctor` outside it."
        : "Make it writable, free some disk space, or set CONVTRACK_HOME to another folder.",
    };
  } finally {
    if (existsSync(test)) rmSync(test);
  }
}

function storeFault(context: Context): Fault | undefined {
  try {
    using store = new Store(context, 2000);
    const [verdict] = store.column<string>("PRAGMA quick_check(1)");
    if (verdict !== "ok") throw Object.assign(new Error(verdict), { code: "SQLITE_CORRUPT" });
    store.transaction(() => {});
    drain({ context, store });
    return undefined;
  } catch (thrown) {
    const error = explainStoreError(context, thrown);
    return { message: messageOf(error), hint: error instanceof Failure ? error.hint : undefined };
  }
}

/** Whether the test event of `convtrack hook probe <token>` has been drained into the store. */
export const probeArrived = (store: Store, token: string): boolean => hasReceipt(store, `probe:${token}`);
