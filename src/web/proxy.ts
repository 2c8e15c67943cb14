import type { Context } from "../system/context.ts";

/** Where an editor that runs in a browser serves a local port. Given a local link, code-server would drop its path. */
export function proxyOf({ env }: Context, port: number | undefined): URL | undefined {
  const template = env.VSCODE_PROXY_URI ?? "";
  if (!/^https?:.*\{\{port\}\}/.test(template)) return undefined;
  return URL.parse(template.replace("{{port}}", String(port)).replace(/\/?$/, "/")) ?? undefined;
}
