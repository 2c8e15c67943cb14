import type { Route } from "../route.ts";

export function Conversation(_: { route: Route }) {
  return <h1>Conversation</h1>;
}
