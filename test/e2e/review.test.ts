import { expect, test } from "bun:test";
import { code } from "../history/claude-transcript.ts";
import { importedHistory } from "../report/history.ts";
import { recordedSession } from "../report/recorded.ts";
import { Sandbox } from "../support/sandbox.ts";
import { findings, PHONE, scrollsSideways, settled, useChromium } from "./browser.ts";

const { open, serve } = await useChromium();
const history = importedHistory();
const write = (folder, ...args) => `file://${folder.convtrack("report", ...args).stdout.trim()}`;
const report = write(history, "HEAD");

const visible = (page, selector) => page.locator(`${selector}:visible`).allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

async function openAll(page) {
  const closed = page.locator(".review-part:not([hidden]) details:not([open])");
  while (await closed.count()) {
    await closed.evaluateAll((all) => all.map((each) => each.toggleAttribute("open", true)));
    await settled(page);
  }
}

test("a file's address opens its diff, where each line says whose it is", async () => {
  const { page, trouble } = await open(`${report}#/review?range=HEAD&file=tax.js`);
  expect(await visible(page, ".diff ins")).toEqual((code("tax") + code("duty")).trim().split("\n"));
  const signs = await page.locator(".diff ins i").evaluateAll((all) => all.map(({ dataset }) => dataset.owner));
  expect(signs.join("")).toBe("2222????");
  expect(await visible(page, ".diff-caption")).toEqual([
    expect.stringMatching(/^2 Assistant: .*sales tax/),
    expect.stringMatching(/^Not recorded · \w{7} Add duty$/),
  ]);
  expect(await page.locator(".diff").evaluate((diff) => diff.getBoundingClientRect().top < innerHeight)).toBe(true);
  expect(trouble).toEqual([]);
});

test("the contents come first, as one stop, and j and k go from turn to turn", async () => {
  const { page } = await open(report);
  await press(page, ...Array(10).fill("Tab"));
  expect(await page.locator(".review-contents a:focus").count()).toBe(1);
  await press(page, "Tab");
  expect(await page.locator(".turn :focus").count()).toBe(1);
  await press(page, "Shift+Tab", "ArrowDown", "ArrowDown", "Enter");
  expect(await focused(page)).toBe("turn-3");
  await press(page, "j", "k", "k");
  expect(await focused(page)).toBe("turn-2");
});

test("Back gives the keyboard its place, with the diff still open", async () => {
  const { page } = await open(`${report}#/review?range=HEAD&by=impact`);
  await press(page, "j", "Tab", "Enter", "Tab");
  const link = await focused(page);
  expect(link).toBe("3Remove the legacy total and its old file");
  await press(page, "Enter");
  expect(await focused(page)).toBe("turn-3");
  await page.goBack();
  await page.locator(".review-links a:focus").waitFor();
  expect(await focused(page)).toBe(link);
  expect(await visible(page, ".diff del")).toHaveLength(4);
});

test("the filter keeps and marks only what names a file, even a turn's eighth, and gives way to a link", async () => {
  const { page } = await open(report);
  await page.keyboard.type("/PART7.js");
  await page.getByText("1 found").waitFor();
  expect(await visible(page, ".review-path")).toEqual(["price/part7.js"]);
  expect(await visible(page, ".review-steps .step")).toHaveLength(1);
  expect(await visible(page, ".review-part mark")).toEqual(["part7.js", "part7.js"]);
  await page.reload();
  await page.locator(".turn-about a:visible").click();
  await page.locator(".review-commit:focus").waitFor();
  expect(await visible(page, ".review-commit")).toHaveLength(6);
  await page.keyboard.type("/zebra");
  await page.getByText("No match").waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".review-commit").nth(5).waitFor();
});

test("the theme follows the system until it is switched, and is remembered", async () => {
  const { page } = await open(report, { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  expect(await red()).toBeLessThan(50);
  await page.getByRole("button", { name: /theme|light|dark/i }).click();
  await page.reload();
  expect(await red()).toBeGreaterThan(200);
});

test.each(["intent", "impact", "commits"])("by %s, a phone has contents, whole names and large links", async (by) => {
  const { page } = await open(`${report}#/review?range=HEAD&by=${by}`, PHONE);
  await page.getByText("Contents").tap();
  await openAll(page);
  expect((await visible(page, ".review-contents a")).length).toBeGreaterThan(3);
  const faults = await page.locator("main :is(a:not(.turn-number), summary, .review-path):visible").evaluateAll((all) =>
    all.flatMap((each) => {
      const isFaulty = each.matches("code") ? each.scrollWidth > each.clientWidth : each.offsetHeight < 44;
      return isFaulty ? each.outerHTML : [];
    }),
  );
  expect(faults).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await findings(page)).toEqual([]);
  }
});

test("hostile text stays text, and fits a phone", async () => {
  const markup = `</div></title></script><script>alert(1)</script><img src=x onerror=alert(2)>"'><style>*{display:none}</style><!-- &lt;`;
  const reply = `${markup}\n\n[a](javascript:alert(3)) ![b](x.png) <a href="x">c</a>\n\n\`\`\`"><b>\n${markup}\n\`\`\`\n\n|${"a|".repeat(60)}\n|${"-|".repeat(60)}`;
  const { repo } = recordedSession({ second: `${markup}\u202e\x1b[31m ${"w".repeat(400)}`, reply });
  repo
    .write({ [`"><img src=x onerror=alert(4)>${"n".repeat(150)}.ts`]: `export const a = '${markup}';\n` })
    .commit(markup);
  const range = write(repo.flush(), "HEAD");
  for (const address of [write(repo), range, `${range}#/review?range=HEAD&by=impact`]) {
    const { page, trouble } = await open(address, PHONE);
    await openAll(page);
    expect(await page.locator(".turn-prompt").last().textContent()).toBe(`${markup} ${"w".repeat(400)}`);
    expect(await page.locator("main :is(script, style, img, [onerror], a:not([href^='#']))").count()).toBe(0);
    expect(await scrollsSideways(page)).toBe(false);
    expect(trouble).toEqual([]);
  }
});

test("the policy stops a script that is not the page's own", async () => {
  const { page, trouble } = await open(report);
  await page
    .evaluate(() =>
      document.body.append(Object.assign(document.createElement("script"), { src: "data:,document.title='ran'" })),
    )
    .catch(() => {});
  expect(await page.title()).not.toBe("ran");
  expect(trouble.join()).toMatch(/Content Security Policy|TrustedScript/);
});

test("served with no range, it offers this branch and recent commits", async () => {
  history.git("switch", "-qc", "extras");
  history.write({ "fee.js": code("fee") }).commit("Add a fee");
  const { page, trouble } = await open(`${await serve(history)}#/review`);
  expect(await findings(page)).toEqual([]);
  await page.getByText("1 commit ahead of main").click();
  await page.getByText("fee.js").first().waitFor();
  await page.goBack();
  await page.getByText("Add tax").click();
  await page.getByText(/Conversation: 2 steps/).waitFor();
  expect(await visible(page, ".review-path")).toEqual(["tax.js"]);
  expect(trouble).toEqual([]);
  await page.goBack();
  await page.getByLabel("Commit or range").click();
  await page.keyboard.type("nothing..HEAD\n");
  await page.getByText("names no commit").waitFor();

  const empty = await open(`${await serve(new Sandbox().repo("new", null))}#/review`);
  expect(await visible(empty.page, ".empty code")).toEqual(["git commit"]);
});
