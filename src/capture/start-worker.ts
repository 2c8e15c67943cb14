import { outsideGit } from "../git/program.ts";
import type { Context } from "../system/context.ts";
import { dataFolder } from "../system/folders.ts";

/** Starts a worker in a session of its own, so that it outlives the hook and holds none of its pipes. */
export function startWorker(context: Context): void {
  const home = dataFolder(context);
  Bun.spawn([...context.self, "hook", "worker"], {
    cwd: "/",
    env: { ...outsideGit(context.env), CONVTRACK_HOME: home },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  }).unref();
}
