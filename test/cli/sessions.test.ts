import { expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

test("-n limits sessions and search as it does log, and a session with no prompt says so", () => {
  const shop = new Sandbox().repo();
  new ClaudeSession(shop).prompt("Add tax").stop().prompt("Round the tax").stop();
  new ClaudeSession(shop).write("tax.ts", "export const tax = 0.2;\n").stop();
  const { stdout } = shop.convtrack("sessions", "-n", "1");
  expect(stdout).toContain("No prompt was recorded");
  expect(stdout).not.toContain("tax");
  expect(shop.json("search", "-n", "1", "tax").results).toHaveLength(1);
});
