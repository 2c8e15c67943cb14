/** Real Neovim, and real VS Code as code-server in Chromium. `.ci/run` installs them. */
import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectRoot } from "../../build/compile.ts";
import { launchChromium } from "../../build/screenshot/browser.ts";
import { fakeBrowser, isServed, script, until, uploadShop } from "../lsp/shop.ts";

const HOSTILE = "Retry uploads as [this](command:x) and https://example.com say <img src=x>";

function findEditor(name) {
  const path = Bun.which(name, { PATH: `${process.env.CONVTRACK_TEST_EDITORS ?? ""}:${process.env.PATH}` });
  if (!path) throw new Error(`${name} is neither in $CONVTRACK_TEST_EDITORS nor on PATH`);
  return path;
}

/** Where the installer puts it. */
function install(sandbox) {
  const bin = sandbox.folder(join(sandbox.home, ".local/bin"));
  symlinkSync(sandbox.binary, bin.file("convtrack"));
  return bin.path;
}

const NEOVIM_STEPS = `
local function wait(check) assert(vim.wait(30000, check, 10), "timed out") end
local seen = {}
vim.notify = function(words) seen[#seen + 1] = words end
local function hover(line)
  local count = #seen
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.cmd.normal("K")
  wait(function()
    local float = vim.b.lsp_floating_preview
    if float and vim.api.nvim_win_is_valid(float) then
      seen[#seen + 1] = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, false), "\\n")
      vim.api.nvim_win_close(float, true)
    end
    return #seen > count
  end)
end
vim.cmd.edit("upload.ts")
wait(function() return vim.fn.maparg("K", "n") ~= "" end)
hover(1)
hover(2)
vim.cmd("normal ggO// Mine")
vim.cmd("3s/= 3/= 4/")
hover(3)
hover(4)
vim.lsp.buf.code_action({ apply = true })
wait(function() return vim.fn.getfsize("../browser/link") > 0 end)
io.write(vim.json.encode(seen))
`;

test("Neovim, set up as the manual says", async () => {
  const { sandbox, repo, commit } = uploadShop();
  const opened = fakeBrowser(sandbox);
  const [, init] = readFileSync(join(projectRoot, "docs/editors.md"), "utf8").match(/```lua\n(.*?)```/s);
  const lua = sandbox.folder("lua").write({ "init.lua": init, "steps.lua": NEOVIM_STEPS });
  const command = [findEditor("nvim"), "-u", lua.file("init.lua"), "-l", lua.file("steps.lua")];
  const result = await repo.execAsync(command, { env: { PATH: `${install(sandbox)}:${sandbox.env.PATH}` } });
  expect(result).toMatchObject({ status: 0 });
  const [nothing, reason] = ["No information available", expect.stringMatching(`Retry the upload.*\n.*${commit}`)];
  expect(JSON.parse(result.stdout)).toEqual([nothing, reason, nothing, reason]);
  await until(async () => !(await isServed(opened())));
});

/** Starts VS Code with the packed extension, kept from calling home. */
async function startCodeServer(sandbox, path) {
  const [program, folder] = [findEditor("code-server"), sandbox.folder("code")];
  const env = { PATH: `${dirname(program)}:${path}`, PASSWORD: crypto.randomUUID(), EXTENSIONS_GALLERY: "{}" };
  const pack = [process.execPath, join(projectRoot, "build/release/extension.ts"), folder.file("convtrack.vsix")];
  expect(folder.exec(pack)).toMatchObject({ status: 0 });
  const settings = {
    "workbench.startupEditor": "none",
    "files.autoSave": "off",
    "git.enabled": false,
    "files.associations": { "*.ts": "plaintext" },
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
  };
  folder.write({ "data/User/settings.json": JSON.stringify(settings) });
  const command = [program, "--user-data-dir", folder.file("data"), "--extensions-dir", folder.file("extensions")];
  expect(folder.exec([...command, "--install-extension", "convtrack.vsix"], { env })).toMatchObject({ status: 0 });

  const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const options = { cwd: folder.path, env: { ...sandbox.env, ...env }, stdout: Bun.file(folder.file("log")) };
  // In a process group of its own, so that all that it starts can be ended.
  const child = Bun.spawn([...command, ...flags], { ...options, stderr: "ignore", detached: true });
  const [origin] = await until(() => folder.read("log").match(/http:\/\/127\.0\.0\.1:\d+(?=\/)/));
  return { origin, password: env.PASSWORD, [Symbol.dispose]: () => process.kill(-child.pid, "SIGKILL") };
}

test("VS Code, in a workspace that offers a convtrack of its own", async () => {
  const { sandbox, repo, session, commit } = uploadShop({ prompt: HOSTILE });
  install(sandbox);
  const offered = script(repo, "bin/convtrack", `touch ${repo.file("ran")}`);
  repo.write({ ".vscode/settings.json": JSON.stringify({ "convtrack.path": offered }) });
  using server = await startCodeServer(sandbox, `${repo.file("bin")}:${sandbox.env.PATH}`);
  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 560 } });
  page.setDefaultTimeout(60_000);
  await page.route(
    (url) => url.origin !== server.origin,
    (route) => route.abort(),
  );
  await page.request.post(`${server.origin}/login`, { form: { password: server.password } });
  await page.goto(`${server.origin}/?${new URLSearchParams({ folder: repo.path })}`);

  const line = (text) => page.locator(".view-line", { hasText: text });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const titleShown = () =>
    page.$$eval(".view-line span", (spans) =>
      spans.map((span) => getComputedStyle(span, "::after").content.match(/^"(.+)"$/)?.[1] ?? "").join(""),
    );
  const marks = () => page.locator(".glyph-margin-widgets [class*=TextEditorDecorationType]").count();
  async function run(title) {
    await press("F1");
    await page.keyboard.insertText(title);
    await page.locator(".quick-input-list-entry", { hasText: title }).first().click();
  }

  await page.getByRole("button", { name: /No, I don't trust/ }).click();
  await page.getByRole("treeitem", { name: "upload.ts" }).dblclick();
  await line("uploadRetries").click();
  expect(await until(titleShown)).toMatch(/^Retry uploads .* <img src=x>$/);
  await run("convtrack: Toggle Gutter Marks");
  await until(async () => (await marks()) === 2);
  await line("uploadRetries").getByText("uploadRetries").hover();
  const hover = page.locator(".monaco-hover .hover-row", { hasText: commit });
  expect(await hover.innerText()).toContain("[this](command:x)");
  expect(await hover.locator(".rendered-markdown :is(a, img)").count()).toBe(0);

  session.prompt("Raise the delay between retries of uploads").edit("upload.ts", "250", "1000").stop();
  await page.mouse.move(0, 0);
  await press("Escape");
  await line("1000").click();
  await until(async () => (await titleShown()) === "Raise the delay between retries of uploads");
  await press("End", "x");
  await until(async () => (await marks()) === 1);
  expect(await titleShown()).toBe("");

  await run("Workspaces: Manage Workspace Trust");
  await page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await page.locator(".statusbar").getByText("Restricted Mode").waitFor({ state: "detached" });
  await page.locator(".monaco-modal-editor-block .action-label.codicon-close").first().click();
  await line("uploadRetries").click();
  await until(titleShown);
  // code-server stands in for the browser, and opens a port through a proxy of its own.
  const [popup] = await Promise.all([page.waitForEvent("popup"), run("convtrack: Show Why This Was Written")]);
  await popup.waitForURL(/\/proxy\/\d+\/\w+\/#\/code\?line=2&path=upload\.ts/);
  await popup.getByText("Retry uploads as").first().waitFor();
  expect(repo.has("ran")).toBe(false);
}, 240_000);
