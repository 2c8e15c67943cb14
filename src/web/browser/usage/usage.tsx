import type { Route } from "../route.ts";

export function Usage(_: { route: Route }) {
  return <h1>Usage</h1>;
}
