import { expect, test } from "bun:test";
import { CART, mixedRepository } from "../support/mixed-file.ts";
import { findings, PHONE, scrollsSideways, settled, useChromium } from "./browser.ts";

const { serve, open } = await useChromium();
const MARKUP = '<img src="x" onerror="alert(1)"></pre><script>alert(2)</script>';
const repo = mixedRepository({
  "long.go": Array.from({ length: 10_000 }, (_, index) => `var line${index + 1} = "漢字 🎉" // ${index}\n`).join(""),
  "page.html": `${MARKUP}\n`,
  "logo.png": Buffer.from([137, 0]),
});
const address = `${await serve(repo)}#/code`;
const at = (path, line = "") => `${address}?${new URLSearchParams({ path, line })}`;

const texts = (page, selector) => page.locator(selector).allInnerTexts();

async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

async function chooseLine(page, line) {
  const { x, y } = await page.locator(".code-text").boundingBox();
  const height = await page
    .locator(".code-text")
    .evaluate((text) => Number.parseFloat(getComputedStyle(text).lineHeight));
  await page.mouse.click(x + 80, y + (line - 0.5) * height);
  await settled(page);
}

test("a line leads to its reason, its turn and its commit, and Back returns to it", async () => {
  const { page, trouble } = await open(address);
  expect(await page.getByRole("treeitem").first().innerText()).toMatch(/src\s+38%/);
  for (const name of ["src", "shop", "cart.ts"]) await page.getByRole("treeitem", { name }).click();
  await settled(page);
  expect(await texts(page, ".code-gutter .code-title")).toEqual([
    "Not recorded",
    "Round prices to whole cents",
    "Dev",
    "claude: add sales tax to the cart's total",
    "Round prices to whole cents",
    "Not committed",
  ]);
  await chooseLine(page, 2);
  expect(await page.locator(".code-run.lit").count()).toBe(2);
  await chooseLine(page, 4);
  const story = /Asked\s+Why is the cart's total.*Assistant proposed.*sales tax.*Answered\s+yes/s;
  expect(await page.locator(".story").innerText()).toMatch(story);
  const commit = await page.getByRole("link", { name: "Add tax" }).getAttribute("href");
  expect(commit).toBe(`#/review?range=${repo.git("rev-parse", "HEAD")}`);
  await page.getByRole("link", { name: "Read turn 3" }).click();
  expect(page.url()).toMatch(/#\/session\?id=[\w-]+&turn=3$/);
  await page.goBack();
  await page.reload();
  expect(await page.locator(".story").innerText()).toMatch(story);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await findings(page)).toEqual([]);
  }
  expect(trouble).toEqual([]);
});

test("the keyboard finds a file and moves from run to run", async () => {
  const { page } = await open(address);
  await press(page, "/");
  await page.keyboard.type("shcart");
  await settled(page);
  expect(await findings(page)).toEqual([]);
  await press(page, "Enter");
  const visited = [];
  for (const key of ["j", "j", "n", "n", "p", "k", "ArrowUp", "End"]) {
    await press(page, key);
    visited.push(Number(page.url().match(/line=(\d+)/)[1]));
  }
  expect(visited).toEqual([1, 2, 5, 2, 5, 4, 3, 6]);
  expect(await page.locator(".code-why").innerText()).toContain("not committed yet");
  await press(page, "Escape");
  expect(await page.locator(".code-place").innerText()).toBe("2 intents in this file");

  const focused = () => page.evaluate(() => document.activeElement.firstChild.textContent);
  await press(page, "/", "Tab");
  expect(await focused()).toBe("cart.ts");
  await press(page, "ArrowLeft", "ArrowLeft", "ArrowDown");
  expect(await focused()).toBe("server.ts");
  await press(page, "Tab");
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Lines");
});

test("on a phone the why is a sheet, which leaves its line in view", async () => {
  const { page } = await open(at(CART), PHONE);
  expect(await page.locator(".code-panel").isVisible()).toBe(false);
  await chooseLine(page, 4);
  const [sheet, cursor] = await Promise.all(
    [".code-panel", ".code-cursor"].map((each) => page.locator(each).boundingBox()),
  );
  expect([sheet.width, Math.round(sheet.y + sheet.height)]).toEqual([360, 740]);
  expect(cursor.y + cursor.height).toBeLessThan(sheet.y);
  expect((await page.getByRole("button", { name: "Next run" }).boundingBox()).height).toBeGreaterThanOrEqual(44);
  expect([await scrollsSideways(page), await findings(page)]).toEqual([false, []]);
  await page.getByRole("button", { name: "Close" }).tap();
  await page.getByRole("link", { name: "Files" }).tap();
  await page.getByRole("tree").waitFor();
});

test("a long file opens at its line, and colours only what comes near", async () => {
  const { page } = await open(at("long.go", 9000));
  const cursor = await page.locator(".code-cursor").boundingBox();
  const word = await page.getByText("// 8999", { exact: true }).boundingBox();
  expect(cursor.y).toBeWithin(100, 800);
  expect(word.y).toBeWithin(cursor.y, cursor.y + cursor.height / 2);
  expect(await page.locator(".code-text span").count()).toBeLessThan(2000);
  expect(await page.locator(".code-text").textContent()).toBe(repo.read("long.go"));
});

test("code stays text, and a file that cannot be shown says why", async () => {
  const { page, trouble } = await open(at("page.html"));
  expect(await page.locator(".code-text").textContent()).toBe(`${MARKUP}\n`);
  expect(trouble).toEqual([]);
  await page.getByRole("treeitem", { name: "logo.png" }).click();
  await page.getByText("logo.png is a binary file").waitFor();
});
