import { readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { waitForLock } from "../capture/lock.ts";
import type { Context } from "../system/context.ts";
import { dataFolder } from "../system/folders.ts";

/** `CONVTRACK_HOME` may name a folder that holds other things too. */
const OURS =
  /^(store\.db(-\w+)?|convtrack\.log(\.1)?|(worker|sleeper|setup|scan-\d+)\.lock|inbox|set-aside|consent|setup|commits)$/;

/** Deletes the data folder, once a running worker has finished with it. */
export async function deleteData(context: Context): Promise<void> {
  const folder = dataFolder(context);
  (await waitForLock(context, "worker"))();
  const isAllOurs = !context.env.CONVTRACK_HOME;
  const names = readdirSync(folder).filter((name) => isAllOurs || OURS.test(name));
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  if (!readdirSync(folder).length) rmdirSync(folder);
}
