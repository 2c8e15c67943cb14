import { afterAll, expect, test } from "bun:test";
import { launchChromium } from "../../build/screenshot/browser.ts";
import { recordedSession } from "../report/recorded.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Claude, saved } from "../transcript/records.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const write = (folder, ...args) => folder.convtrack("report", ...args).stdout.trim();
const ordinary = write(recordedSession().repo);

/** `trouble` gathers errors, dialogs and any request for something other than the page. */
async function open(path, options) {
  const page = await browser.newPage(options);
  const trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().endsWith(path) || trouble.push(request.url()));
  await page.goto(`file://${path}`);
  return { page, trouble };
}

const visible = (page, selector) => page.locator(`${selector}:visible`).allTextContents();
const matches = (page, text) => page.locator("#matches", { hasText: text }).waitFor();

test("calls are folded, and the keyboard reaches everything", async () => {
  const { page, trouble } = await open(ordinary);
  expect(await visible(page, ".diff")).toEqual([]);
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  expect(await page.locator(":focus").getAttribute("id")).toBe("turn-2");
  for (const key of ["k", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  expect(await visible(page, ".change .diff ins")).toEqual(["export function login(user, code) {}"]);
  await page.locator(".fold summary").first().press("Enter");
  expect(await visible(page, ".fold pre")).toEqual(["LANG=en_NZ\nTOKEN=[REDACTED]"]);
  expect(trouble).toEqual([]);
});

test("the filter finds folded text, and gives way to a link", async () => {
  const { page } = await open(ordinary);
  await page.keyboard.type("/EN_nz");
  await matches(page, "1 turn");
  expect(await visible(page, ".step .target")).toEqual(["printenv"]);
  expect(await visible(page, ".change")).toEqual([]);
  await page.locator(".about a:visible").click();
  expect(await visible(page, ".prompt")).toHaveLength(2);
  await page.keyboard.type("/zebra");
  await matches(page, "No match");
  await page.keyboard.press("Escape");
  expect(await visible(page, ".change")).toHaveLength(2);
});

test("the theme follows the system until it is switched", async () => {
  const { page } = await open(ordinary, { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  expect(await red()).toBeLessThan(50);
  await page.click("#theme");
  expect(await red()).toBeGreaterThan(200);
});

test("hostile text stays text, and fits a phone", async () => {
  const markup = `</div></title></script><script>alert(1)</script><img src=x onerror=alert(2)>"'><style>*{display:none}</style><!-- &lt;`;
  const reply = `${markup}\n\n[a](javascript:alert(3)) ![b](x.png) <a href="x">c</a>\n\n\`\`\`"><b>\n${markup}\n\`\`\`\n\n|${"a|".repeat(60)}\n|${"-|".repeat(60)}`;
  const { repo } = recordedSession({ second: `${markup}\u202e\x1b[31m ${"w".repeat(400)}`, reply });
  repo
    .write({ [`"><img src=x onerror=alert(4)>${"n".repeat(150)}.ts`]: `export const a = '${markup}';\n` })
    .commit(markup);
  for (const path of [write(repo.flush()), write(repo, "HEAD")]) {
    const { page, trouble } = await open(path, { viewport: { width: 360, height: 740 } });
    await page.evaluate(() =>
      document.querySelectorAll("details").forEach((each) => void each.setAttribute("open", "")),
    );
    expect(await page.locator(".prompt").last().textContent()).toBe(`${markup} ${"w".repeat(400)}`);
    expect(await page.locator("main :is(script, style, img, [onerror], a:not([href^='#']))").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(trouble).toEqual([]);
  }
});

test("the policy stops a script that is not the page's own", async () => {
  const { page, trouble } = await open(ordinary);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" })),
  );
  expect(await page.title()).not.toBe("ran");
  expect(trouble.join()).toContain("Content Security Policy");
});

test("of 5,000 items, only those in view are laid out, and all can be found", async () => {
  const claude = new Claude();
  const turn = (n) => [
    claude.user(`Task ${n}`),
    Array.from({ length: 8 }, (_, step) =>
      claude.call("Bash", { command: `make ${n}-${step}` }, `built part${n}x${step};\n`.repeat(20)),
    ),
    claude.assistant("Done."),
  ];
  const { page } = await open(write(new Sandbox().folder(), saved(Array.from({ length: 500 }, (_, n) => turn(n)))));
  expect(await page.locator(".turn, .step").count()).toBe(5000);
  const laidOut = await page.evaluate(
    () =>
      [...document.querySelectorAll(".asked")].filter((each) => each.checkVisibility({ contentVisibilityAuto: true }))
        .length,
  );
  expect(laidOut).toBeLessThan(30);
  await page.keyboard.type("/part487x3");
  await matches(page, /^1 turn$/);
  expect(await page.locator(".turn:not([hidden]) .fold:not([hidden]) .target").allTextContents()).toEqual([
    "make 487-3",
  ]);
});
