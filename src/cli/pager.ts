import { configuredPager } from "../git/pager.ts";
import type { Context } from "../system/context.ts";

/** What a shell exits with when it cannot find or run a program. */
const NOT_STARTED = [126, 127];

/** Shows text in the pager that git would choose, until the person leaves it. False if there is none. */
export function runPager(context: Context, text: string): boolean {
  const { env, platform } = context;
  if (env.TERM === "dumb") return false;
  const pager = (env.GIT_PAGER ?? configuredPager(context) ?? env.PAGER ?? "less").trim();
  const program = pager.match(/^[\w./+-]+(?=\s|$)/)?.[0];
  if (!pager || pager === "cat" || (program && !Bun.which(program, { PATH: env.PATH ?? "" }))) return false;
  // Ctrl+C is the pager's to answer; leaving before it does would garble the terminal.
  const ignore = () => {};
  process.on("SIGINT", ignore);
  const { exitCode } = Bun.spawnSync(platform === "win32" ? ["cmd", "/c", pager] : ["/bin/sh", "-c", pager], {
    env: { LESS: "FRX", LV: "-c", ...env },
    stdio: [Buffer.from(text), "inherit", "inherit"],
  });
  process.off("SIGINT", ignore);
  return !NOT_STARTED.includes(exitCode);
}
