/** Serves the page and its queries to one person's browser. It reads no file by name: all else is a query. */

import { timingSafeEqual } from "node:crypto";
import type { Context } from "../system/context.ts";
import { codeOf, Failure } from "../system/failure.ts";
import { answerer } from "./answer.ts";
import { renderPage } from "./page.ts";
import { isAnotherUsers } from "./peer.ts";
import { proxyOf } from "./proxy.ts";
import type { Trouble } from "./requests.ts";

export interface Served {
  /** It holds the key. */
  address: string;
  /** Leads to the address once, so it is of no use to someone who reads it in the list of processes. */
  ticket: string;
}

const HEADERS = {
  "Cache-Control": "no-store",
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/** Any port will do, since ssh or an editor may forward one. A name that DNS can point here will not. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d{1,5})?$/i;

const newSecret = (): string => crypto.getRandomValues(new Uint8Array(16)).toHex();

function isSecret(given: string, secret: string): boolean {
  const [ours, theirs] = [Buffer.from(secret), Buffer.from(given)];
  return ours.length === theirs.length && timingSafeEqual(ours, theirs);
}

const respond = (status: number, type: string, body: string, headers?: Record<string, string>) =>
  new Response(body, { status, headers: { ...HEADERS, "Content-Type": `${type}; charset=utf-8`, ...headers } });

const refuse = (status: number, trouble: Trouble, headers?: Record<string, string>) =>
  respond(status, "application/json", JSON.stringify(trouble), headers);

const redirect = (Location: string) => respond(303, "text/plain", "", { Location });

function isForeign({ headers }: Request, proxy: URL | undefined): boolean {
  const [host, origin] = [headers.get("Host") ?? "", headers.get("Origin")];
  const isOurHost = LOOPBACK_HOST.test(host) || host === proxy?.host;
  return !isOurHost || (origin !== null && origin !== `http://${host}` && origin !== proxy?.origin);
}

/** `view` is the address of the view to open with, if not the first. */
export async function serve(context: Context, port = 0, view?: string): Promise<Served> {
  const { html, policy } = await renderPage();
  const answer = answerer(context);
  const [key, ticket] = [newSecret(), newSecret()];
  // Relative, since a proxy may serve all this under a path of its own.
  const start = `${key}/${view ? `#/${view}` : ""}`;
  let isTicketUsed = false;

  function redeem(request: Request): Response {
    const isRefused = isTicketUsed || isAnotherUsers(context, server.requestIP(request)?.port, server.port);
    isTicketUsed = true;
    if (!isRefused) return redirect(start);
    return refuse(403, { error: "This link works once", hint: "Open the address that `convtrack ui` printed." });
  }

  async function fetch(request: Request): Promise<Response> {
    if (isForeign(request, proxy)) return refuse(403, { error: "Only this machine's own page may ask" });
    if (request.method !== "GET" && request.method !== "HEAD")
      return refuse(405, { error: "This server only reads" }, { Allow: "GET, HEAD" });
    const { pathname, searchParams } = new URL(request.url);
    const [, given = "", rest] = pathname.match(/^\/([^/]*)(.*)/) ?? [];
    if (isSecret(given, ticket)) return redeem(request);
    if (!isSecret(given, key))
      return refuse(403, { error: "The key is wrong", hint: "Open the address that `convtrack ui` printed." });
    if (!rest) return redirect(`${key}/`);
    if (rest === "/")
      return respond(200, "text/html", html, { "Content-Security-Policy": `${policy}; frame-ancestors 'none'` });
    if (!rest.startsWith("/api/")) return refuse(404, { error: "There is no such page" });
    const { status, body } = await answer(rest.slice("/api/".length), Object.fromEntries(searchParams));
    return respond(status, "application/json", JSON.stringify(body));
  }

  const server = listen(port, fetch);
  const proxy = proxyOf(context, server.port);
  const { href } = proxy ?? server.url;
  return { address: href + start, ticket: href + ticket };
}

function listen(port: number, fetch: (request: Request) => Promise<Response>) {
  try {
    // With no idle timeout, a first look at a long history may take as long as it needs.
    return Bun.serve({ hostname: "127.0.0.1", port, reusePort: false, development: false, idleTimeout: 0, fetch });
  } catch (cause) {
    const fault = { EADDRINUSE: "is in use", EACCES: "is not yours to use" }[codeOf(cause) ?? ""];
    if (!fault) throw cause;
    throw new Failure(`Port ${port} ${fault}`, {
      hint: "Choose another, or leave out --port for any free one.",
      cause,
    });
  }
}
