import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { findProgram } from "../../editors/vscode/src/program.ts";
import { Sandbox } from "../support/sandbox.ts";
import { script } from "./shop.ts";

test("the extension finds the user's own convtrack, and none that a workspace holds", () => {
  const sandbox = new Sandbox();
  const [{ home }, work, links] = [sandbox, sandbox.folder("work"), sandbox.folder("links")];
  symlinkSync(script(work, "bin/convtrack", ""), links.file("convtrack"));
  const path = ["", ".", "bin", work.file("bin"), links.path].join(":");
  const find = (options) => findProgram({ setting: "", path, home, folders: [work.path], ...options });
  expect(find).toThrow("was not found");

  const program = script(sandbox.folder(home), ".local/bin/convtrack", "");
  expect(find()).toEqual({ program, path: links.path });
  expect(find({ folders: [home, work.path] }).program).toBe(program);
  expect(find({ setting: "~/.local/bin/convtrack" }).program).toBe(program);
  for (const setting of ["bin/convtrack", "/no/such", home]) expect(() => find({ setting })).toThrow("full path");
});
