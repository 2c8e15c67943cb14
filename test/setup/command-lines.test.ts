import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { SETUPS } from "../../src/assistants/setups.ts";
import { assistantPieces } from "../../src/setup/assistant-pieces.ts";
import { assistantLine, folderGuard, gitLine, isAssistantLine, shQuote } from "../../src/setup/command-lines.ts";
import { configHooks } from "../../src/setup/git-hooks.ts";
import { withPiece } from "../../src/setup/pieces.ts";
import { Sandbox } from "../support/sandbox.ts";

test("sh reads any quoted word back as it was", async () => {
  const words = await fc.sample(fc.string({ unit: fc.constantFrom(..."a '\"$`\\{}*!;\né") }), {
    seed: 1,
    numRuns: 200,
  });
  const { stdout } = Bun.spawnSync(["sh", "-c", `printf '%s\\0' ${words.map(shQuote).join(" ")}`]);
  expect(stdout.toString().split("\0").slice(0, -1)).toEqual(words);
});

test("no Codex hook is async, which some of its versions drop, and no hook can grant or deny", () => {
  const context = new Sandbox().folder().context();
  for (const name of Object.keys(SETUPS)) {
    const handlers = assistantPieces(context, name).filter((piece) => piece.type === "handler");
    expect(JSON.stringify(handlers.map(({ at, value }) => [at, value]))).not.toMatch(
      /"async"|preTool|BeforeTool|beforeShell|Permission/i,
    );
  }
});

describe("on Windows", () => {
  const self = "C:\\Users\\Ann O'Neil\\bin\\convtrack.exe";
  const context = { platform: "win32", self: [self], home: "C:\\Users\\Ann O'Neil", env: { APPDATA: "D:\\Roaming" } };
  const line = (name, event, guard) => assistantLine(context, SETUPS[name](context).hooks, event, guard);
  const forSh = "'C:/Users/Ann O'\\''Neil/bin/convtrack.exe'";
  const forPowerShell = "& 'C:\\Users\\Ann O''Neil\\bin\\convtrack.exe'";

  test("Claude Code and git get lines for Git's sh", () => {
    expect(line("claude", "Stop")).toContain(`${forSh} hook Stop --from claude`);
    expect(gitLine(context, "post-commit")).toBe(`${forSh} hook post-commit "$@" 2>/dev/null || :`);
  });

  test("git reads the line back from its config", () => {
    const folder = new Sandbox().folder();
    folder.write({ config: withPiece(undefined, configHooks(context, "config", ["commit-msg"])[0]) });
    expect(folder.git("config", "-f", "config", "hook.convtrack-commit-msg.command")).toBe(
      gitLine(context, "commit-msg"),
    );
  });

  test("Codex keeps the lines that its users have trusted", () => {
    expect(line("codex", "Stop")).toBe(`try { ${forPowerShell} hook Stop --from codex 2>$null } catch {}; exit 0`);
    const linux = { ...context, platform: "linux", self: ["/bin/convtrack"] };
    expect(assistantLine(linux, SETUPS.codex(linux).hooks, "Stop")).toBe(
      "'/bin/convtrack' hook Stop --from codex 2>/dev/null || cat >/dev/null",
    );
  });

  test("a line for one folder is told from the user's and from another folder's", () => {
    const [shop, blog] = ["C:\\shop", "C:\\blog"].map((root) =>
      folderGuard(context, SETUPS.cursor(context).hooks, root),
    );
    const guarded = line("cursor", "stop", shop);
    expect(guarded).toContain(`if ("$env:CURSOR_PROJECT_DIR\\".StartsWith('C:\\shop\\', 'OrdinalIgnoreCase')) { try {`);
    expect([shop, blog, undefined].map((guard) => isAssistantLine(guarded, guard))).toEqual([true, false, false]);
    expect([shop, undefined].map((guard) => isAssistantLine(line("cursor", "stop"), guard))).toEqual([false, true]);
  });

  test("MCP servers get the path as it is, and desktop applications are found under APPDATA", () => {
    const [table] = assistantPieces(context, "codex").filter((piece) => piece.type === "table");
    expect(Bun.TOML.parse(withPiece(undefined, table)).mcp_servers.convtrack.command).toBe(self);
    const [desktop] = assistantPieces(context, "claude-desktop");
    expect(desktop.value).toEqual({ command: self, args: ["mcp"] });
    expect(desktop.path.replaceAll("/", "\\")).toBe("D:\\Roaming\\Claude\\claude_desktop_config.json");
  });
});
