/** Going to what the address names, and from item to item by key. */
import { useLayoutEffect } from "preact/hooks";
import type { Review } from "../../../report/range/review.ts";
import { useKeys, useKeysHelp } from "../keys.tsx";
import { isReturning } from "../place.ts";
import type { Route } from "../route.ts";

const KEYS = { "j k": "Next or previous turn, file or commit", "/": "Filter", Esc: "Clear the filter" };

function goTo(item: HTMLElement | null | undefined): void {
  item?.focus({ preventScroll: true });
  item?.scrollIntoView();
}

function targetOf({ changes, commits }: Review, { turn, file, commit }: Route): string | undefined {
  if (turn) return `turn-${turn}`;
  if (file) return `change-${changes.findIndex(({ path }) => path === file)}`;
  return commit && `commit-${commits.find((each) => each.commit.startsWith(commit))?.commit.slice(0, 12)}`;
}

function step(direction: 1 | -1): void {
  const items = [...document.querySelectorAll<HTMLElement>(".review-part:not([hidden]) :is(.turn, .review-item)")];
  const focused = items.findIndex((item) => item.contains(document.activeElement));
  const box = items[focused]?.getBoundingClientRect();
  const topOf = (item: HTMLElement) => item.getBoundingClientRect().top;
  if (box && box.bottom > 0 && box.top < innerHeight) goTo(items[focused + direction]);
  else goTo(direction > 0 ? items.find((item) => topOf(item) > 0) : items.findLast((item) => topOf(item) < 0));
}

/** Returns what a click calls, since a link to the present address changes nothing else. */
export function useMoving(review: Review, route: Route): (event: MouseEvent) => void {
  const target = targetOf(review, route);
  const arrive = () => {
    const item = document.getElementById(target ?? "");
    if (item?.matches(".review-change")) item.querySelector("details")?.toggleAttribute("open", true);
    if (!isReturning()) goTo(item);
  };
  useLayoutEffect(arrive, [target]);
  useKeysHelp(KEYS);
  useKeys(({ key }) => (key === "j" || key === "k") && step(key === "j" ? 1 : -1));
  return (event) => (event.target as Element).closest("a")?.href === location.href && arrive();
}
