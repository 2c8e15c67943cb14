import type { Route } from "../route.ts";

export function Review(_: { route: Route }) {
  return <h1>Review</h1>;
}
