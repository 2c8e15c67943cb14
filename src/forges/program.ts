import type { Context } from "../system/context.ts";

/** What a program prints, or undefined if it is not installed, fails or hangs. */
export async function askProgram(context: Context, [name = "", ...args]: string[]): Promise<string | undefined> {
  const { env, home } = context;
  const path = Bun.which(name, { PATH: env.PATH ?? "" });
  if (!path) return undefined;
  // Away from the repository, whose files these programs may take settings from.
  const child = Bun.spawn([path, ...args], { cwd: home, env, stdin: "ignore", stderr: "ignore", timeout: 20_000 });
  const [status, output] = await Promise.all([child.exited, child.stdout.text()]);
  return status === 0 ? output.trim() : undefined;
}
