/** The shell of `convtrack ui`, and its History and Usage screens. */
import { expect, test } from "bun:test";
import { findCheckout } from "../../src/git/checkout.ts";
import { ensureCheckout } from "../../src/store/checkouts.ts";
import { addUsage } from "../../src/store/daily-totals.ts";
import { addPrompt } from "../../src/store/prompts.ts";
import { addVisit, markEnded, touchSession } from "../../src/store/sessions.ts";
import { Store } from "../../src/store/store.ts";
import { DAY } from "../../src/text/format.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { shop } from "../support/shop.ts";
import { findings, PHONE, scrollsSideways, settled, useChromium } from "./browser.ts";

const { serve, open } = await useChromium();

const MARKUP = `<img src=x onerror=alert(1)></script> ${"w".repeat(90)}`;
const SECRET = `ghp_${"a1B2c3".repeat(6)}`;

/** One session for each of 60 past days. Every tenth is Codex's, on a branch, and each costs the same. */
function addPast(repo) {
  const store = new Store(repo.context());
  store.transaction(() => {
    const checkoutId = ensureCheckout(store, findCheckout(repo.path));
    for (let day = 1; day <= 60; day++) {
      const [at, model] = [Date.now() - day * DAY + 60_000, "claude-haiku-4-5"];
      const [assistant, branch] = day % 10 ? ["claude", "main"] : ["codex", "payments"];
      const { id } = touchSession(store, { key: `past-${day}`, assistant, origin: "hook", cwd: repo.path, at });
      addVisit(store, id, checkoutId, at, branch);
      const promptId = addPrompt(store, String, {
        sessionId: id,
        at,
        model,
        text: `Mend the invoice parser, part ${day}`,
      });
      addUsage(store, id, at, model, { input: 1_000_000, output: 0, cacheRead: 0, cacheWrite: 0 }, promptId);
      markEnded(store, id, at);
    }
  });
  store.close();
}

const { sandbox, repo, session } = shop();
repo.flush();
addPast(repo);
session
  .prompt("Retry failed payments three times")
  .edit("config.ts", "retries = 1", "retries = 3")
  .stop("I added a backoff.");
repo.commit("Retry payments");
const other = sandbox.repo("other");
new ClaudeSession(other).prompt(`Use ${SECRET} ${MARKUP}`).stop();
const address = await serve(repo.flush());

const titles = (page) => page.locator(".entry-title").allTextContents();
const focused = (page) => page.locator(":focus .entry-title").textContent();
const scrolled = (page) => page.evaluate(() => Math.round(scrollY));

async function choose(page, label, value) {
  await page.getByLabel(label, { exact: true }).selectOption(value);
  await settled(page);
}

test("History lists sessions by title with their cost, and more on demand", async () => {
  const { page, trouble } = await open(address);
  expect(await page.title()).toBe("History · convtrack");
  expect((await titles(page)).slice(0, 2)).toEqual([
    "Retry failed payments three times",
    "Mend the invoice parser, part 1",
  ]);
  expect((await page.locator(".entry-aside").allTextContents()).slice(0, 2)).toEqual(["", "$1.00"]);
  for (const count of [50, 61]) {
    await page.click("#more");
    await settled(page);
    expect(await titles(page)).toHaveLength(count);
  }
  expect(await page.locator("#more").count()).toBe(0);
  expect(trouble).toEqual([]);
});

test("search marks its matches as they are typed, and filters hold over a reload", async () => {
  const { page, trouble } = await open(address);
  await page.keyboard.type("/backo");
  await page.locator(".entry-snippet mark").waitFor();
  expect(await page.locator(".entry-snippet").textContent()).toBe("Reply by claude I added a backoff.");
  expect(await page.locator(".entry").getAttribute("href")).toBe(`#/session?id=${session.id}&turn=1`);
  await page.getByRole("searchbox").fill("invoices");
  await page.locator("mark", { hasText: "invoice" }).first().waitFor();
  await choose(page, "Branch", "payments");
  expect(await titles(page)).toHaveLength(6);
  await choose(page, "Date", "30d");
  await page.reload();
  await settled(page);
  expect(await titles(page)).toHaveLength(3);
  await choose(page, "Assistant", "claude");
  expect(await page.locator(".empty strong").textContent()).toBe("Nothing matches");
  expect(trouble).toEqual([]);
});

test("dates narrow the list", async () => {
  const { page } = await open(address);
  const day = (ago) => new Date(Date.now() - ago * DAY + 60_000).toISOString().slice(0, 10);
  await choose(page, "Date", "dates");
  await page.getByLabel("From").fill(day(6));
  await page.getByLabel("To", { exact: true }).fill(day(5));
  await settled(page);
  expect(await titles(page)).toEqual([5, 6].map((part) => `Mend the invoice parser, part ${part}`));
});

test("Back and reload give back the scroll and the focus", async () => {
  const { page } = await open(`${address}#/history?limit=50`);
  for (const key of ["j", "End", "k", "ArrowUp"]) await page.keyboard.press(key);
  const place = [await focused(page), await scrolled(page)];
  expect(place[0]).toBe("Mend the invoice parser, part 47");
  expect(place[1]).toBeGreaterThan(1000);
  await page.keyboard.press("Enter");
  await page.waitForURL(/session\?id=past-47/);
  await settled(page);
  expect(await scrolled(page)).toBe(0);
  for (const go of [() => page.goBack(), () => page.reload()]) {
    await go();
    await settled(page);
    expect([await focused(page), await scrolled(page)]).toEqual(place);
  }
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus").getAttribute("id")).toBe("more");
});

test("the skip link, the keys' help and the keys for screens", async () => {
  const { page, trouble } = await open(address);
  for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  expect(await page.locator(":focus").getAttribute("type")).toBe("search");
  for (const key of ["Enter", "?"]) await page.keyboard.press(key);
  expect(await page.locator("dialog[open]").textContent()).toContain("Next in the list");
  expect(await findings(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("4");
  await page.locator("h1", { hasText: "Usage" }).waitFor();
  expect([await page.title(), await page.locator("[aria-current=page]").textContent()]).toEqual([
    "Usage · convtrack",
    "Usage",
  ]);
  expect(trouble).toEqual([]);
});

test("the theme is remembered by the next server, on another port", async () => {
  const { page } = await open(address, { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 50);
  expect(await isDark()).toBe(true);
  await page.click("#theme");
  await page.goto(await serve(repo));
  await settled(page);
  expect(await isDark()).toBe(false);
});

test("the picker changes the repository, and text stays text, without its secrets", async () => {
  const { page, trouble } = await open(address, PHONE);
  await choose(page, "Repository", other.path);
  expect(await titles(page)).toEqual([expect.stringContaining("Use [REDACTED] <img src=x onerror=alert(1)></script>")]);
  expect(await scrollsSideways(page)).toBe(false);
  await choose(page, "Repository", "");
  expect((await page.locator(".entry-facts").allTextContents()).slice(0, 2)).toEqual([
    expect.stringMatching(/^other/),
    expect.stringMatching(/^shop/),
  ]);
  expect(await page.locator(".entry").first().getAttribute("href")).toEndWith(`repo=${encodeURIComponent(other.path)}`);
  expect(trouble).toEqual([]);
});

test("empty screens say what to run, and History follows a session as it runs", async () => {
  const fresh = new Sandbox().repo();
  const { page, trouble } = await open(`${await serve(fresh)}#/usage`);
  expect(await page.locator(".empty code").allTextContents()).toEqual(["convtrack init", "convtrack import"]);
  await page.keyboard.press("1");
  await page.getByText("No sessions in this repository yet").waitFor();
  const live = new ClaudeSession(fresh).prompt("Add a cart to the shop");
  await page.locator(".entry", { hasText: "Running" }).waitFor();
  expect(await titles(page)).toEqual(["Add a cart to the shop"]);
  live.stop();
  await page.getByText("Running").waitFor({ state: "detached" });
  expect(trouble).toEqual([]);
});

test("Usage charts cost, share and survival, and reads them out by keyboard", async () => {
  const { page, trouble } = await open(`${address}#/usage`);
  const figures = () => page.locator(".figure").allTextContents();
  const readings = () => page.locator(".chart-reading").allTextContents();
  expect(await figures()).toEqual(["$60.00", "61", `${100 * repo.json("stats").total.ai_share}%`]);
  expect(await page.locator(".chart").first().locator(".chart-bars > div").count()).toBeGreaterThanOrEqual(60);
  expect((await readings())[0]).toEndWith("$1.00, 1 prompt");
  await page.getByRole("slider", { name: "AI share" }).press("Home");
  expect((await readings())[1]).toEndWith("no lines committed");
  await page.getByText("Measure survival").click();
  await settled(page);
  expect((await readings())[2]).toEndWith("100%, 1 of 1 line");
  await choose(page, "Bars", "week");
  expect((await readings())[0]).toStartWith("Week of");
  await choose(page, "Assistant", "codex");
  expect((await figures()).slice(0, 2)).toEqual(["$6.00", "6"]);
  await choose(page, "Repository", other.path);
  await choose(page, "Assistant", "");
  expect(await figures()).toEqual(["Not known", "1", "Not known"]);
  expect(trouble).toEqual([]);
});

test.each([
  ["a light desktop", { colorScheme: "light" }],
  ["a dark phone", { ...PHONE, colorScheme: "dark" }],
])("axe-core finds nothing serious on %s", async (_, options) => {
  const { page } = await open(address, options);
  for (const view of ["history?since=2020-01-01", "history?query=backoff", "usage?survival=1"]) {
    await page.goto(`${address}#/${view}`);
    await settled(page);
    expect([view, await findings(page), await scrollsSideways(page)]).toEqual([view, [], false]);
  }
});
