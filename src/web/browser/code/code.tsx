import type { Route } from "../route.ts";

export function Code(_: { route: Route }) {
  return <h1>Code</h1>;
}
