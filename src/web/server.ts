/** Serves the page and its queries to one person's browser. */
import * as z from "zod";
import { Call, storeKeeper } from "../app/call.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { renderPage } from "./page.ts";
import { QUERIES, type QueryName } from "./queries/queries.ts";
import type { Query } from "./queries/query.ts";

/** Returns the address, which holds the key. */
export async function serve(context: Context, port = 0): Promise<string> {
  const { html, policy } = await renderPage();
  const openStore = storeKeeper(context);
  const key = crypto.randomUUID();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    async fetch(request) {
      const url = new URL(request.url);
      const [, given, kind, name = ""] = url.pathname.split("/");
      if (given !== key || request.method !== "GET") return new Response("Not found", { status: 404 });
      if (!kind)
        return new Response(html, { headers: { "Content-Type": "text/html", "Content-Security-Policy": policy } });
      if (kind !== "api" || !Object.hasOwn(QUERIES, name)) return new Response("Not found", { status: 404 });
      const query: Query<z.ZodRawShape, object> = QUERIES[name as QueryName];
      try {
        const input = z.object(query.input).parse(Object.fromEntries(url.searchParams));
        return Response.json(await query.run(new Call(context, openStore, { howToName: "" }), input));
      } catch (error) {
        return Response.json(
          { error: messageOf(error), hint: error instanceof Failure ? error.hint : undefined },
          { status: 400 },
        );
      }
    },
  });
  return `${server.url}${key}/`;
}
