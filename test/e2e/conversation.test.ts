import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { importedSessions } from "../report/conversation.ts";
import { SECRET } from "../report/recorded.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Claude, saved } from "../transcript/records.ts";
import { findings, PHONE, scrollsSideways, settled, useChromium } from "./browser.ts";

const { serve, open } = await useChromium();
const servedBy = async (repo) => (await serve(repo)).split("#")[0];
const { repo, id, transcript, plannerTranscript } = importedSessions();
const server = await servedBy(repo);
const session = `${server}#/session?id=${id}`;

const texts = (page, selector) => page.locator(selector).allInnerTexts();
const focused = (page) => page.evaluate(() => document.activeElement.id);
const topOf = async (page, selector) => Math.round((await page.locator(selector).boundingBox()).y);

async function click(page, selector) {
  await page.locator(selector).first().click();
  await settled(page);
}

async function filter(page, text) {
  await page.keyboard.press("/");
  await page.keyboard.type(text);
  await page.waitForFunction((text) => new URLSearchParams(location.hash.split("?")[1]).get("filter") === text, text);
  await page.keyboard.press("Enter");
  await settled(page);
}

function report(folder, name) {
  const path = `${folder.sandbox.root}/${crypto.randomUUID()}.html`;
  expect(folder.convtrack("report", name, "-o", path).status).toBe(0);
  return path;
}

test("a conversation shows its turns, plans, decisions, costs, changes and commits", async () => {
  const { page, trouble, requests } = await open(session);
  expect((await texts(page, ".turn-number")).slice(0, 3)).toEqual(["1", "3", "4"]);
  expect(await texts(page, "#turn-1 h3")).toEqual(["Require a code at login"]);
  expect(await texts(page, "#turn-1 .turn-about .tag")).toEqual(["the assistant's plan"]);
  expect(await texts(page, ".turn-decision .turn-prompt")).toEqual(["Call it code, not pin"]);
  expect(await texts(page, "#turn-1 .turn-reply strong")).toEqual(["code"]);
  expect(await texts(page, ".turn-cost")).toEqual(["$0.30", "$0.15"]);
  expect(await texts(page, ".session-facts span")).toContain("$0.45");
  expect((await texts(page, ".session-change .level"))[0]).toBe("high");
  expect((await texts(page, ".change-path"))[0]).toBe("auth.ts");
  expect(await texts(page, "#commits .number")).toEqual(["1", "3"]);
  expect((await texts(page, "#turn-1 .session-commit a"))[0]).toEndWith("Require a code");

  expect(requests.filter((address) => address.includes("whole="))).toEqual([]);
  await click(page, ".turn-plan summary");
  expect(await texts(page, ".turn-plan li")).toEqual(["Add the code parameter"]);
  await page.locator(".step summary:has-text('printenv')").press("Enter");
  await page.locator(".call-output").waitFor();
  expect(await texts(page, ".call-output")).toEqual(["LANG=en_NZ\nTOKEN=[REDACTED]"]);
  await click(page, ".step summary:has-text('auth.ts')");
  expect((await texts(page, "#turn-1 .diff"))[0]).toContain("login(user, code)");
  expect(await page.locator("#turn-1 .turn-aside a").getAttribute("href")).toStartWith("#/code?line=3&path=auth.ts");
  expect(await findings(page)).toEqual([]);

  await click(page, ".session-link:has-text('Continues')");
  expect(await texts(page, ".turn h3")).toEqual([expect.stringMatching(/log ?in/)]);
  await click(page, ".session-link:has-text('Continued in')");
  expect(page.url()).toBe(session);
  expect(trouble).toEqual([]);
});

test("the address names a turn or a change, and keys and Back keep the place", async () => {
  const { page } = await open(`${session}&turn=2`);
  expect(await focused(page)).toBe("turn-1");
  await page.goto(`${session}&turn=6`);
  await settled(page);
  const top = await topOf(page, "#turn-6");
  expect(top).toBeWithin(52, 130);
  for (const key of "jjk") await page.keyboard.press(key);
  expect([await focused(page), await topOf(page, "#turn-7")]).toEqual(["turn-7", top]);
  expect(page.url()).toEndWith("turn=7");

  await page.keyboard.press("/");
  await page.keyboard.press("Tab");
  expect(await page.evaluate(() => document.activeElement.getAttribute("href"))).toEndWith("turn=7");
  await page.keyboard.press("Home");
  await page.keyboard.press("Enter");
  await settled(page);
  expect(await focused(page)).toBe("turn-1");
  expect(await page.locator(".session-entries [tabindex='0']").count()).toBe(1);

  await click(page, "#turn-1 .turn-files a");
  expect((await texts(page, ".session-change:focus .diff"))[0]).toContain("login(user, code)");
  await page.goBack();
  await page.locator("#turn-1 .turn-files a:focus").waitFor();
});

test("the filter keeps and marks what matches, folded or not", async () => {
  const { page } = await open(session);
  await filter(page, "h-part");
  expect(await texts(page, ".turn-number")).toEqual(["3"]);
  expect(await texts(page, ".step .step-summary")).toEqual(["parts/h-part.ts"]);
  expect(await texts(page, ".turn-files a mark, .change-path mark")).toEqual(["h-part", "h-part"]);
  await filter(page, "ZEBRA callers");
  expect(await texts(page, ".step .step-tool")).toEqual(["Thinking"]);
  expect(await texts(page, ".step-found mark")).toEqual(["zebra"]);
  await filter(page, "(*[");
  expect(await texts(page, ".session-found")).toEqual(["No match"]);

  await filter(page, "topic 5");
  await page.keyboard.press("j");
  await page.keyboard.press("Escape");
  await page.locator("#turn-12").waitFor();
  expect(await topOf(page, "#turn-10")).toBeWithin(52, 130);
});

test("a phone has contents, large targets and no sideways scroll", async () => {
  const { page } = await open(session, { ...PHONE, colorScheme: "dark" });
  expect(await scrollsSideways(page)).toBe(false);
  await click(page, ".session-contents button");
  const heights = await page
    .locator("main :is(a:not(.turn-number), button, summary, input):visible")
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().height));
  expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
  await click(page, ".session-entries a:has-text('topic 2')");
  expect(await topOf(page, "#turn-7")).toBeWithin(112, 140);
  expect(await findings(page)).toEqual([]);
});

test("a report holds the whole conversation, in which hostile text stays text", async () => {
  const path = report(repo, id);
  expect(readFileSync(path, "utf8")).not.toContain(SECRET);
  const { page, trouble, requests } = await open(`file://${path}`);
  await click(page, "#turn-4 .step summary");
  const [text] = await texts(page, "#turn-4");
  expect(text).toContain('</script><img src=x onerror="alert(1)">');
  expect(text).toContain("<script>alert(3)</script>");
  expect(text).not.toMatch(/[\u001b\u202e]/);
  expect(await page.locator("main :is(img, script, a:not([href^='#/session?']))").count()).toBe(0);
  await filter(page, "en_NZ");
  expect(await texts(page, ".step .step-summary")).toEqual(["printenv"]);
  expect([trouble, requests.length]).toEqual([[], 1]);
});

test("a transcript that was never recorded has its decisions, plans and changes", async () => {
  const elsewhere = new Sandbox().folder();
  const { page } = await open(`file://${report(elsewhere, transcript)}`);
  expect((await texts(page, ".turn-number")).slice(0, 3)).toEqual(["1", "3", "4"]);
  expect(await texts(page, ".turn-decision .turn-prompt")).toEqual(["Call it code, not pin"]);
  expect(await texts(page, ".turn-plan .step-summary")).toEqual(["Require a code at login"]);
  expect(await texts(page, ".change-path")).toHaveLength(9);
  await page.goto(`file://${report(elsewhere, plannerTranscript)}`);
  await page.locator(".turn-plan").waitFor();
});

test("a forgotten turn stays out, and the store stands in for a transcript that is gone", async () => {
  const own = importedSessions();
  const address = await servedBy(own.repo);
  const everything = async () => {
    const queries = ["session?", "session_turns?whole=all&", "session_changes?"];
    const answers = queries.map(async (query) => (await fetch(`${address}api/${query}id=${own.id}`)).text());
    return (await Promise.all(answers)).join();
  };
  expect(await everything()).toContain("Split the shop");
  expect(own.repo.convtrack("forget", own.id, "--prompt", "3").status).toBe(0);
  expect(await everything()).not.toMatch(/Split the shop|eight parts/);

  rmSync(own.transcript);
  const { page } = await open(`${address}#/session?id=${own.id}`);
  expect((await texts(page, ".session-caveat"))[0]).toContain("transcript is gone");
  expect(await texts(page, "#turn-1 .turn-run .step .step-summary")).toEqual(["printenv", "auth.ts"]);
  await click(page, ".step summary:has-text('auth.ts')");
  expect((await texts(page, "#turn-1 .diff"))[0]).toContain("login(user, code)");
});

test("a running session is followed without losing the reader's place", async () => {
  const shop = installGitHooks(new Sandbox().repo("shop", { "a.ts": "one\n" }));
  const live = new ClaudeSession(shop);
  live.prompt("Say a lot").stop("A paragraph.\n\n".repeat(60));
  live.prompt("Rename one").edit("a.ts", "one", "two");
  const { page, trouble } = await open(`${await servedBy(shop)}#/session?id=${live.id}`);
  expect(await texts(page, ".session-facts .tag")).toContain("working");
  await click(page, "#turn-2 .step summary");
  const top = await topOf(page, "#turn-2");

  for (let index = 0; index < 6; index++) live.tool("Read", { file_path: shop.file(`${index}.ts`) });
  live.stop("It is renamed.").prompt("Thanks");
  await page.locator("#turn-3").waitFor();
  await settled(page);
  expect(await texts(page, "#turn-2 .turn-reply")).toEqual(["It is renamed."]);
  expect(await page.locator("#turn-2 .diff").isVisible()).toBe(true);
  expect(await page.locator("#turn-2 .step summary:focus").count()).toBe(1);
  expect([await topOf(page, "#turn-2"), trouble]).toEqual([top, []]);
});

test("a session of 5,000 items draws only what is unfolded, and is all searched", async () => {
  const claude = new Claude();
  const records = Array.from({ length: 100 }, (_, turn) => [
    claude.user(`Do part ${turn}`),
    Array.from({ length: 48 }, (_, step) => claude.call("Bash", { command: "make" }, `built-${turn}-${step}.`)),
    claude.assistant("It is done."),
  ]);
  const { page } = await open(`file://${report(new Sandbox().folder(), saved(records))}`);
  expect([await page.locator(".turn").count(), await page.locator(".step").count()]).toEqual([100, 100]);
  await filter(page, "built-93-47.");
  expect(await texts(page, ".turn-number, .step-found")).toEqual(["94", "built-93-47."]);
  await filter(page, "make");
  expect(await page.locator(".turn").count()).toBe(100);
  await click(page, "#turn-100 button:has-text('Show 48 matching steps')");
  expect(await page.locator("#turn-100 .step").count()).toBe(48);
});
