import { watch } from "node:fs";
import { inboxFolder } from "../runtime/post-event.ts";
import type { Context } from "../system/context.ts";
import { makePrivateFolder } from "../system/files.ts";

/** A working assistant sends several events a second. */
const GATHER_MS = 1000;

/** Calls back soon after any hook has run. The system does the waiting. */
export function onRecording(context: Context, listener: () => void): void {
  let isDue = false;
  const tell = () => {
    isDue = false;
    listener();
  };
  const watcher = watch(makePrivateFolder(inboxFolder(context)), () => {
    if (!isDue) setTimeout(tell, GATHER_MS);
    isDue = true;
  });
  watcher.on("error", () => watcher.close());
}
