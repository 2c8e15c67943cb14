import { expect, test } from "bun:test";
import { findCheckout } from "../../src/git/checkout.ts";
import { ensureCheckout } from "../../src/store/checkouts.ts";
import { addUsage, clearUsage } from "../../src/store/daily-totals.ts";
import { addVisit, touchSession } from "../../src/store/sessions.ts";
import { DAY } from "../../src/text/format.ts";
import { dailyCells, placedCells } from "../../src/usage/stats-activity.ts";
import { placeRows } from "../../src/usage/stats-places.ts";
import { PricedShop } from "./priced-shop.ts";

test("the kept sums of past days follow every change to those days", () => {
  const { runtime, repo, now } = new PricedShop();
  const { store } = runtime;
  const checkout = findCheckout(repo.path);
  const checkoutId = ensureCheckout(store, checkout);
  const [one, two] = ["one", "two"].map(
    (key) => touchSession(store, { key, assistant: "claude", origin: "hook", cwd: repo.path, at: now - 9 * DAY }).id,
  );
  const spend = (session, daysAgo, input) =>
    addUsage(store, session, now - daysAgo * DAY, "model", { input, output: 0, cacheRead: 0, cacheWrite: 0 });
  const inputs = (filter) => dailyCells(store, filter).map((cell) => cell.input_tokens);
  function expectDays(here, everywhere) {
    for (const _ of ["summed", "kept"]) expect([inputs({ checkout }), inputs({})]).toEqual([here, everywhere]);
  }

  addVisit(store, one, checkoutId, now);
  for (const daysAgo of [5, 3, 1]) spend(one, daysAgo, daysAgo);
  spend(two, 3, 100);
  expectDays([5, 3, 1], [5, 103, 1]);
  expect(store.column("SELECT count(*) FROM past_days")).toEqual([2]);
  expect(inputs({ since: now - 4 * DAY })).toEqual([103, 1]);
  expect(inputs({ assistant: "codex" })).toEqual([]);

  spend(one, 1, 10);
  spend(one, 5, 10);
  expectDays([15, 3, 11], [15, 103, 11]);
  spend(one, 7, 7);
  expectDays([7, 15, 3, 11], [7, 15, 103, 11]);
  addVisit(store, two, checkoutId, now);
  expectDays([7, 15, 103, 11], [7, 15, 103, 11]);
  store.run("DELETE FROM visits WHERE session_id = ?", two);
  expectDays([7, 15, 3, 11], [7, 15, 103, 11]);
  store.run("DELETE FROM sessions WHERE id = ?", two);
  expectDays([7, 15, 3, 11], [7, 15, 3, 11]);
  clearUsage(store, one);
  expectDays([0, 0, 0, 0], [0, 0, 0, 0]);
  store.run("UPDATE checkouts SET repository = '/elsewhere/.git'");
  expectDays([], [0, 0, 0, 0]);
});

test("the kept sums of each branch follow a session that switches branch or visits another checkout", () => {
  const { runtime, repo, now } = new PricedShop();
  const { store } = runtime;
  const checkout = findCheckout(repo.path);
  const checkoutId = ensureCheckout(store, checkout);
  const [, two, three] = [1, 10, 100].map((input) => {
    const session = { key: `s${input}`, assistant: "claude", origin: "hook", cwd: repo.path, at: now - 9 * DAY };
    const { id } = touchSession(store, session);
    addVisit(store, id, checkoutId, now, "main");
    for (const daysAgo of [3, 1])
      addUsage(store, id, now - daysAgo * DAY, "model", { input, output: 0, cacheRead: 0, cacheWrite: 0 });
    return id;
  });
  function expectBranches(place, expected) {
    for (const _ of ["summed", "kept"]) {
      const rows = placeRows(store, place, placedCells(store, { checkout: place })).branch(0);
      expect(Object.fromEntries(rows.map((row) => [row.branch, [row.sessions, row.input_tokens]]))).toEqual(expected);
    }
  }

  expectBranches(checkout, { main: [3, 222] });
  addVisit(store, two, checkoutId, now, "tax");
  expectBranches(checkout, { main: [2, 202], tax: [1, 20] });
  repo.git("init", "-q", "inner");
  const inner = findCheckout(repo.file("inner"));
  addVisit(store, three, ensureCheckout(store, inner), now, "docs");
  expectBranches(checkout, { main: [2, 202], tax: [1, 20] });
  expectBranches(inner, { docs: [1, 200] });
  expectBranches(undefined, { main: [2, 202], tax: [1, 20] });
});
