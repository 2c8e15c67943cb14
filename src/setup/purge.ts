import { readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sandboxedHooks } from "../assistants/sandboxed.ts";
import { purgeNotes } from "../attribution/notes/forget.ts";
import { pauseWorker } from "../runtime/lock.ts";
import type { SessionRow } from "../store/rows.ts";
import { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { messageOf } from "../system/failure.ts";
import { dataFolder } from "../system/folders.ts";

/** `CONVTRACK_HOME` may name a folder that holds other things too. */
const OURS =
  /^(store\.db(-\w+)?|convtrack\.log(\.1)?|((worker|inbox)(-next)?|sleeper|setup|(scan|claim)-\d+)\.lock|fingerprint\.key|probe|inbox|scratch|set-aside|recall|briefs|consent|setup|commits)$/;

/** Returns why the notes stay, if they do: a broken store must not keep the rest from being deleted. */
async function clearNotes(context: Context): Promise<string | undefined> {
  using _ = await pauseWorker(context);
  try {
    using store = new Store(context);
    purgeNotes({ context, store }, store.all<SessionRow>("SELECT * FROM sessions"));
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Takes every session out of the repositories' notes and deletes the data folder, once a running worker has finished. */
export async function deleteData(context: Context): Promise<{ notesStay?: string }> {
  const folder = dataFolder(context);
  const notesStay = await clearNotes(context);
  const isAllOurs = !context.env.CONVTRACK_HOME;
  const names = readdirSync(folder).filter((name) => isAllOurs || OURS.test(name));
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  if (!readdirSync(folder).length) rmdirSync(folder);
  const left = sandboxedHooks(context)?.folder;
  if (left) rmSync(left, { recursive: true, force: true });
  return { notesStay };
}
