import { readFileSync } from "node:fs";
import type { Context } from "../../system/context.ts";

/** Shows files as one text in `$PAGER` or `less`. False if there is neither. */
export async function page({ env, platform }: Context, paths: string[]): Promise<boolean> {
  const pager = env.PAGER ?? (Bun.which("less", { PATH: env.PATH }) && "less");
  if (!pager || env.TERM === "dumb") return false;
  const child = Bun.spawn(platform === "win32" ? ["cmd", "/c", pager] : ["/bin/sh", "-c", pager], {
    env: { LESS: "FRX", ...env },
    stdio: ["pipe", "inherit", "inherit"],
  });
  // Ctrl+C is the pager's to answer; leaving before it does would garble the terminal.
  const ignore = () => {};
  process.on("SIGINT", ignore);
  try {
    for (const path of paths) {
      await child.stdin.write(readFileSync(path));
      await child.stdin.flush();
    }
    await child.stdin.end();
  } catch {
    // The person quit before the end.
  }
  const status = await child.exited;
  process.off("SIGINT", ignore);
  return status !== 127;
}
