import { orUndefined } from "./failure.ts";
export type Env = Record<string, string | undefined>;

/** All that the core knows of the process that runs it. Nothing below the front ends reads `process.env` or the clock. */
export interface Context {
  env: Env;
  cwd: string;
  home: string;
  platform: NodeJS.Platform;
  /** Milliseconds since the epoch. */
  now: () => number;
  /** The command line that runs convtrack again. */
  self: string[];
}

export function processContext(): Context {
  const { env, execPath } = process;
  // Spelled out, so that a build for tests can replace it.
  const platform = process.platform;
  return {
    env,
    // An assistant can delete the folder that it runs in, and its hooks still fire.
    cwd: orUndefined(() => process.cwd()) ?? "/",
    home: (platform === "win32" ? env.USERPROFILE : env.HOME) || require("node:os").homedir(),
    platform,
    now: Date.now,
    self: Bun.isStandaloneExecutable ? [execPath] : [execPath, `${import.meta.dir}/../main.ts`],
  };
}
