/**
 * Runs one turn of a real assistant against a scripted model, with a sandbox's home and a network of its own that has
 * only loopback. It needs Linux with `unshare`, `ip` and Node, and installs the assistant on first use.
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findTool } from "../support/sandbox.ts";
import { ASSISTANTS } from "./real-assistants.ts";
import { startModel } from "./scripted-model.ts";

function install({ name, package: packageName, version, program }) {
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

/**
 * The command that gives what follows it a private network, unless this one already has only loopback. With
 * `ownProcesses` it also has a process namespace, so that a daemon which it starts ends with it.
 */
function isolation({ ownProcesses }) {
  const devices = readFileSync("/proc/net/dev", "utf8").trim().split("\n").slice(2);
  const network = !devices.every((line) => /^\s*lo:/.test(line));
  if (!network && !ownProcesses) return [];
  return [
    requireTool("unshare"),
    ...(process.getuid() === 0 ? [] : ["-r"]),
    ...(ownProcesses ? ["--pid", "--fork", "--kill-child", "--mount-proc"] : []),
    ...(network ? ["-n", "sh", "-c", '"$0" link set lo up && exec "$@"', requireTool("ip")] : []),
  ];
}

function callsOf(assistant, folder, steps) {
  return steps.flatMap((step) => {
    const kind = ["edit", "read", "write", "shell", "mcp", "subagent"].find((key) => key in step);
    return kind ? assistant[kind](step, typeof step[kind] === "string" && folder.file(step[kind])) : step;
  });
}

/**
 * `who` is a name in `ASSISTANTS`, or a description like theirs with a `name`. `steps` are what the model does, in order:
 * - `{edit: path, old, new}` (whole lines), `{read: path}`, `{write: path, content}` or `{shell: command}`
 * - `{mcp: tool, input}`, a tool of our MCP server
 * - `{subagent: steps}`, which for Claude Code may have `background: true`
 * - `{name, input}`, any tool call as it is
 *
 * `resume` goes on with the latest conversation. The model waits `thinkMs` before each call, as a real one would.
 * `trusted` is the folder that the person has told the assistant to trust. The description's `prepare`, `args` and `env`
 * are given all the options, so a test can add its own.
 * Returns `{stdout, stderr, requests}`, the last being all that the assistant sent to the model. What the turn starts,
 * our worker included, cannot reach the test's own servers: run `flush` afterwards for that.
 */
export async function driveAssistant(who, folder, options) {
  const { prompt, steps = [], env = {}, thinkMs = 300, trusted = folder } = options;
  const assistant = typeof who === "string" ? { name: who, ...ASSISTANTS[who] } : who;
  const { sandbox } = folder;
  const port = await unusedPort();
  const url = `http://127.0.0.1:${port}`;
  const home = sandbox.folder(sandbox.home);
  assistant.prepare?.(home, trusted.path, url, options);
  const delegated = steps.flatMap((step) => step.subagent ?? []);
  const turn = {
    command: [...(assistant.runner ?? []), install(assistant), ...assistant.args(options, url, home)],
    env: assistant.env(url, options),
    ownProcesses: assistant.ownProcesses,
    port,
    prompt,
    thinkMs,
    calls: callsOf(assistant, folder, steps),
    delegated: callsOf(assistant, folder, delegated),
    requestsFile: join(sandbox.root, `requests-${crypto.randomUUID()}.json`),
  };
  const PATH = `${env.PATH ?? sandbox.env.PATH}:${dirname(requireTool("node"))}`;
  const command = [...isolation(assistant), process.execPath, "--no-env-file", import.meta.path];
  const { status, stdout, stderr } = await folder.execAsync(command, {
    env: { ...env, PATH },
    input: JSON.stringify(turn),
  });
  if (status !== 0) throw new Error(`${assistant.name} exited with ${status}:\n${stderr}${stdout}`);
  return { stdout, stderr, requests: await Bun.file(turn.requestsFile).json() };
}

/** The model's address goes into settings files before the model starts. */
async function unusedPort() {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const { port } = server;
  await server.stop(true);
  return port;
}

/** A plugin does not wait for the hooks that it starts, and the end of a process namespace would kill them. */
async function hooksDone() {
  const commandOf = (pid) =>
    Bun.file(`/proc/${pid}/cmdline`)
      .text()
      .catch(() => "");
  for (let tries = 0; tries < 500; tries++) {
    const commands = await Promise.all(readdirSync("/proc").filter(Number).map(commandOf));
    if (!commands.some((command) => command.includes("\0hook\0"))) return;
    await Bun.sleep(20);
  }
}

/** The half that runs inside the private network, where the model must be too. */
async function playTurn(turn) {
  const requests = [];
  startModel(turn, (request) => requests.push(request));
  const status = await Bun.spawn(turn.command, {
    stdio: ["ignore", "inherit", "inherit"],
    env: { ...turn.env, ...process.env },
    timeout: 120_000,
  }).exited;
  if (turn.ownProcesses) await hooksDone();
  await Bun.write(turn.requestsFile, JSON.stringify(requests));
  process.exit(status);
}

if (import.meta.main) await playTurn(await Bun.stdin.json());
