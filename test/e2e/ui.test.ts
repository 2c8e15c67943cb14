import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { findings, useChromium } from "./browser.ts";

const { serve, open } = await useChromium();

test("the shell opens", async () => {
  const { page, trouble } = await open(await serve(new Sandbox().repo()));
  await page.keyboard.press("?");
  await page.locator("dialog[open]").waitFor();
  expect(await findings(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("4");
  await page.locator("h1", { hasText: "Usage" }).waitFor();
  expect(await page.title()).toBe("Usage · convtrack");
  expect(trouble).toEqual([]);
});
