import type { Route } from "../route.ts";

export function History(_: { route: Route }) {
  return <h1>History</h1>;
}
