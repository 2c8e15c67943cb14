/** The web page in real Chromium. Call `useChromium()` once at the top of a test file. */
import { afterAll } from "bun:test";
import axe from "axe-core";
import { launchChromium } from "../../build/screenshot/browser.ts";
import { startUi } from "../support/ui.ts";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export async function useChromium() {
  const browser = await launchChromium();
  const servers = [];
  afterAll(() => Promise.all([browser.close(), ...servers.map((server) => server.stop())]));
  return {
    /** Starts `convtrack ui` in a sandbox's folder, until the file's tests end. Returns its address. */
    async serve(folder, ...args) {
      servers.push(await startUi(folder, "--no-open", ...args));
      return servers.at(-1).address;
    },
    open: (address, options) => open(browser, address, options),
  };
}

/**
 * Opens the server's address or a report's `file://` one, with Playwright's options for a page.
 * `trouble` gathers the console, errors, dialogs and any request for something else; `requests` has every address.
 */
async function open(browser, address, options) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, timezoneId: "UTC", ...options });
  const [trouble, requests] = [[], []];
  const [own] = address.split("#");
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => {
    requests.push(request.url());
    if (!request.url().startsWith(own)) trouble.push(request.url());
  });
  await page.goto(address);
  await settled(page);
  return { page, trouble, requests };
}

/** Waits until every query has been answered and drawn. */
export async function settled(page) {
  const frames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))));
  do {
    await page.locator("main:not([aria-busy=true])").waitFor({ state: "attached" });
    await frames();
  } while (await page.locator("main[aria-busy=true]").count());
}

/** The serious and critical findings of axe-core, each as one line. */
export async function findings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}

export const scrollsSideways = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
