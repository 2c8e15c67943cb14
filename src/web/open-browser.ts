import type { Context } from "../system/context.ts";

/** macOS shows a command line to every user and will not say whose a connection is, so there the link goes by stdin. */
function opener({ env, platform }: Context, link: string): { command: string[]; input?: string } {
  if (env.BROWSER) return { command: [env.BROWSER, link] };
  if (platform === "darwin") return { command: ["osascript"], input: `open location "${link}"` };
  return { command: platform === "win32" ? ["rundll32", "url.dll,FileProtocolHandler", link] : ["xdg-open", link] };
}

/** False if it failed. It may not settle until the browser closes. */
export async function openBrowser(context: Context, link: string): Promise<boolean> {
  const { command, input } = opener(context, link);
  try {
    // Detached, so that Ctrl-C does not close the browser too. Away from the checkout, where Windows would look first.
    const stdio = [input ? Buffer.from(input) : "ignore", "ignore", "ignore"] as const;
    const child = Bun.spawn(command, { cwd: context.home, env: context.env, stdio: [...stdio], detached: true });
    return (await child.exited) === 0;
  } catch {
    return false;
  }
}
