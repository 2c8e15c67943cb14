/** Plays the assistant's part in a short session: it edits files, and calls the hooks that `init` registered. */
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import colors from "picocolors";
import { compileConvtrack } from "./compile.ts";

const binary = compileConvtrack();
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "convtrack-demo-")));
const [home, shop] = [join(scratch, "home"), join(scratch, "shop")];
const env = {
  HOME: home,
  PATH: `${dirname(binary)}${delimiter}${process.env.PATH}`,
  TERM: process.env.TERM,
  NO_COLOR: process.env.NO_COLOR,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_PAGER: "cat",
  CLAUDE_PROJECT_DIR: shop,
};

function run(line: string, { input, stdout = "ignore" }: { input?: string; stdout?: "ignore" | "inherit" } = {}) {
  const stdin = input ? Buffer.from(input) : "ignore";
  const { success } = Bun.spawnSync(["sh", "-c", line], { cwd: shop, env, stdin, stdout, stderr: "inherit" });
  if (!success) throw new Error(`\`${line}\` failed`);
}

function type(line: string): void {
  console.log(`\n${colors.dim("$")} ${colors.bold(line)}`);
  run(line, { stdout: "inherit" });
}

const sessionId = crypto.randomUUID();

function fire(event: string, fields: object): void {
  const settings = JSON.parse(readFileSync(join(shop, ".claude", "settings.local.json"), "utf8"));
  const groups: { hooks: { command: string }[] }[] = settings.hooks[event];
  const input = JSON.stringify({ session_id: sessionId, cwd: shop, hook_event_name: event, ...fields });
  for (const { command } of groups.flatMap((group) => group.hooks)) run(command, { input });
}

function edit(before: string, after: string): void {
  const file = join(shop, "cart.js");
  const originalFile = readFileSync(file, "utf8");
  writeFileSync(file, originalFile.replace(before, after));
  fire("PostToolUse", {
    tool_name: "Edit",
    tool_use_id: crypto.randomUUID(),
    tool_input: { file_path: file, old_string: before, new_string: after },
    tool_response: { originalFile },
  });
}

function turn(prompt: string, reply: string, work?: () => void): void {
  console.log(`\n${colors.cyan("You:")}       ${prompt}\n${colors.magenta("Assistant:")} ${reply}`);
  fire("UserPromptSubmit", { prompt });
  work?.();
  fire("Stop", { last_assistant_message: reply });
}

const CART = `export function total(items) {
  const sum = items.reduce((sum, item) => sum + item.price, 0);
  return sum;
}
`;

try {
  for (const folder of [home, shop]) mkdirSync(folder);
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Demo\nemail = demo@example.com\n");
  writeFileSync(join(shop, "cart.js"), CART);
  run("git init -q -b main && git add cart.js && git commit -qm 'Add a cart'");
  console.log("A scratch repository and home, a scripted assistant, and the real convtrack and git.");

  type("convtrack init --assistant claude");
  turn("What is a good name for a grey cat?", "Ash, or Pebble.");
  turn(
    "A customer was charged 0.30000000000000004. Why?",
    "cart.js adds prices as floats. Shall I round the total to whole cents?",
  );
  turn("yes", "The total is now rounded.", () => edit("  return sum;", "  return Math.round(sum * 100) / 100;"));
  type('git commit -qam "Fix the total"');
  type("git log -1 --format=%B");
  run("convtrack flush");
  type("convtrack blame cart.js");
  type("convtrack why cart.js:3");
  console.log("\nTo use it yourself, run ./install.sh, then `convtrack init` in a repository.");
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
