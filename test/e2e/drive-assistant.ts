/**
 * Runs one turn of a real assistant against a scripted model, with a sandbox's home and a network of its own that has
 * only loopback. It needs Linux with `unshare`, `ip` and Node, and installs the assistant on first use.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findTool } from "../support/sandbox.ts";
import { ASSISTANTS } from "./real-assistants.ts";
import { startModel } from "./scripted-model.ts";

function install(name) {
  const { package: packageName, version, program } = ASSISTANTS[name];
  const folder = join(import.meta.dir, "../../node_modules/.cache/assistants", `${name}-${version}`);
  const path = join(folder, "node_modules", program);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { [packageName]: version } }));
  const { success, stderr } = Bun.spawnSync([process.execPath, "install", "--ignore-scripts"], { cwd: folder });
  if (!success) throw new Error(`Could not install ${packageName}:\n${stderr}`);
  return path;
}

function requireTool(name) {
  const path = findTool(name) ?? Bun.which(name, { PATH: "/usr/sbin:/sbin" });
  if (!path) throw new Error(`The end-to-end tests need ${name}`);
  return path;
}

/** The command that gives what follows it a private network, unless this one already has only loopback. */
function isolation() {
  const devices = readFileSync("/proc/net/dev", "utf8").trim().split("\n").slice(2);
  if (devices.every((line) => /^\s*lo:/.test(line))) return [];
  const flags = process.getuid() === 0 ? "-n" : "-rn";
  return [requireTool("unshare"), flags, "sh", "-c", '"$0" link set lo up && exec "$@"', requireTool("ip")];
}

function callsOf(assistant, folder, steps) {
  return steps.flatMap((step) => {
    const kind = ["edit", "read", "write", "shell", "mcp", "subagent"].find((key) => key in step);
    return kind ? assistant[kind](step, typeof step[kind] === "string" && folder.file(step[kind])) : step;
  });
}

/**
 * `steps` are what the model does, in order:
 * - `{edit: path, old, new}` (whole lines), `{read: path}`, `{write: path, content}` or `{shell: command}`
 * - `{mcp: tool, input}`, a tool of our MCP server
 * - `{subagent: steps}`, which for Claude Code may have `background: true`
 * - `{name, input}`, any tool call as it is
 *
 * `resume` goes on with the latest conversation. The model waits `thinkMs` before each call, as a real one would.
 * `trusted` is the folder that the person has told the assistant to trust.
 * Returns `{stdout, stderr, requests}`, the last being all that the assistant sent to the model. What the turn starts,
 * our worker included, cannot reach the test's own servers: run `flush` afterwards for that.
 */
export async function driveAssistant(name, folder, options) {
  const { prompt, steps = [], resume = false, env = {}, thinkMs = 300, trusted = folder } = options;
  const assistant = ASSISTANTS[name];
  assistant.prepare?.(folder.sandbox.folder(folder.sandbox.home), trusted.path);
  const turn = {
    name,
    program: install(name),
    prompt,
    resume,
    thinkMs,
    calls: callsOf(assistant, folder, steps),
    delegated: callsOf(
      assistant,
      folder,
      steps.flatMap((step) => step.subagent ?? []),
    ),
    requestsFile: join(folder.sandbox.root, `requests-${crypto.randomUUID()}.json`),
  };
  const PATH = `${env.PATH ?? folder.sandbox.env.PATH}:${dirname(requireTool("node"))}`;
  const command = [...isolation(), process.execPath, "--no-env-file", import.meta.path];
  const { status, stdout, stderr } = await folder.execAsync(command, {
    env: { ...env, PATH },
    input: JSON.stringify(turn),
  });
  if (status !== 0) throw new Error(`${name} exited with ${status}:\n${stderr}${stdout}`);
  return { stdout, stderr, requests: await Bun.file(turn.requestsFile).json() };
}

/** The half that runs inside the private network, where the model must be too. */
async function playTurn(turn) {
  const assistant = ASSISTANTS[turn.name];
  const requests = [];
  const model = startModel(turn, (request) => requests.push(request));
  const url = model.url.origin;
  const status = await Bun.spawn([turn.program, ...assistant.args(turn, url)], {
    stdio: ["ignore", "inherit", "inherit"],
    env: { ...assistant.env(url), ...process.env },
    timeout: 120_000,
  }).exited;
  await Bun.write(turn.requestsFile, JSON.stringify(requests));
  process.exit(status);
}

if (import.meta.main) await playTurn(await Bun.stdin.json());
