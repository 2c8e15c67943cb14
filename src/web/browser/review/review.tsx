import "./review.css";
import { useQuery } from "../data.ts";
import { Answered } from "../parts/notice.tsx";
import type { Route } from "../route.ts";
import { Choices } from "./choices.tsx";
import { Reviewed } from "./reviewed.tsx";

export function Review({ route }: { route: Route }) {
  return route.range ? <Range key={route.range} route={route} /> : <Choices />;
}

function Range({ route }: { route: Route }) {
  const asked = useQuery("review", { range: route.range });
  return <Answered asked={asked}>{(review) => <Reviewed review={review} route={route} />}</Answered>;
}
