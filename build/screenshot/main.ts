/** `bun build/screenshot/main.ts ` plays a session through the real hooks, and remakes docs/code.png from it. */
import { appendFileSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readText, writeAtomically } from "../../src/system/files.ts";
import { MINUTE } from "../../src/text/format.ts";
import { addressOf } from "../../src/web/requests.ts";
import { BYTECODE, compileConvtrack, projectRoot } from "../compile.ts";
import { launchChromium } from "./browser.ts";
import { type Action, FILES, SHOWN, TURNS } from "./session.ts";

const binary = compileConvtrack(undefined, BYTECODE);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "convtrack-screenshot-")));
const cwd = join(scratch, "shop");
const sessionId = "7c1e42b9-5d03-4f6a-9b27-e80a6c3d51f4";
const transcript = join(scratch, `${sessionId}.jsonl`);
const model = "claude-opus-5-6";
let clock = Date.now() - 18 * MINUTE;

const env = { HOME: scratch, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

function run(command: string[], input = ""): void {
  const { success, stderr } = Bun.spawnSync(command, { cwd, env, stdin: Buffer.from(input) });
  if (!success) throw new Error(`${command.join(" ")} failed: ${stderr}`);
}

function hook(event: string, fields: object): void {
  const payload = { session_id: sessionId, transcript_path: transcript, cwd, hook_event_name: event, model, ...fields };
  run([binary, "hook", event, "--from", "claude"], JSON.stringify(payload));
}

function record(type: "user" | "assistant", content: unknown, fields = {}): void {
  clock += MINUTE / 2;
  const common = { sessionId, cwd, uuid: crypto.randomUUID(), timestamp: new Date(clock).toISOString() };
  appendFileSync(
    transcript,
    `${JSON.stringify({ type, ...common, message: { role: type, model, content }, ...fields })}\n`,
  );
}

function call(name: string, input: object, output: string, response = {}, failed = false): void {
  const id = crypto.randomUUID();
  record("assistant", [{ type: "tool_use", id, name, input }]);
  record("user", [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }], {
    toolUseResult: response,
  });
  hook("PostToolUse", { tool_name: name, tool_use_id: id, tool_input: input, tool_response: response });
}

function commit(message: string): void {
  run(["git", "add", "-A"]);
  run(["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", message]);
  run([binary, "flush"]);
}

function play(action: Action): void {
  if ("say" in action) {
    record("assistant", [{ type: "text", text: action.say }]);
    hook("Stop", { last_assistant_message: action.say });
  } else if ("commit" in action) {
    commit(action.commit);
  } else if ("type" in action) {
    const path = join(cwd, action.type);
    writeAtomically(path, (readText(path) ?? "").replace(action.before, action.after));
  } else if ("run" in action) {
    call("Bash", { command: action.run }, action.output, {}, action.failed);
  } else if ("read" in action) {
    call("Read", { file_path: join(cwd, action.read) }, readFileSync(join(cwd, action.read), "utf8"));
  } else if ("write" in action) {
    writeAtomically(join(cwd, action.write), action.content);
    call("Write", { file_path: join(cwd, action.write), content: action.content }, "Created.", {
      type: "create",
      originalFile: null,
    });
  } else {
    const path = join(cwd, action.edit);
    const originalFile = readText(path) ?? "";
    writeAtomically(path, originalFile.replace(action.before, action.after));
    call("Edit", { file_path: path, old_string: action.before, new_string: action.after }, "Updated.", {
      originalFile,
    });
  }
}

async function pictureCode(): Promise<void> {
  await using server = Bun.spawn([binary, "ui", "--no-open"], { cwd, env, stdin: "pipe" });
  const [address] = Buffer.from((await server.stdout.getReader().read()).value ?? [])
    .toString()
    .split("\n");
  const lines = readFileSync(join(cwd, SHOWN.path), "utf8").split("\n");
  const line = lines.findIndex((text) => text.includes(SHOWN.text)) + 1;
  const page = await browser.newPage({ viewport: { width: 1440, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto(`${address}#/${addressOf("code", { path: SHOWN.path, line })}`);
  await page.locator(".story").waitFor();
  await page.locator("[role=treeitem][aria-selected=true] .code-share").waitFor();
  await page.locator("h1").click();
  await page.screenshot({ path: join(projectRoot, "docs", "code.png") });
}

const browser = await launchChromium();
try {
  for (const [path, text] of Object.entries(FILES)) writeAtomically(join(cwd, path), text);
  run(["git", "init", "-q", "-b", "login-limits"]);
  run([binary, "init", "--assistant", "claude"]);
  commit("Start");
  for (const [prompt, ...actions] of TURNS) {
    const promptId = crypto.randomUUID();
    record("user", prompt, { promptId });
    hook("UserPromptSubmit", { prompt, prompt_id: promptId });
    run([binary, "flush"]);
    actions.forEach(play);
  }
  run([binary, "flush"]);
  await pictureCode();
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
