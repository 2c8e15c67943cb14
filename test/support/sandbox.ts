import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** The build that takes itself to be on macOS. `macos.ts` says how far that goes. */
export const macosBinary = join(import.meta.dir, "../../dist/convtrack-as-macos");

export const binary =
  process.env.CONVTRACK_TEST_AS === "macos" ? macosBinary : join(import.meta.dir, "../../dist/convtrack");

/** The real path of a program. Those in $CONVTRACK_TEST_TOOLS (a recent git, Gitea, lefthook…) come first. */
export const findTool = (name) =>
  Bun.which(name, { PATH: `${process.env.CONVTRACK_TEST_TOOLS ?? ""}:${process.env.PATH}` });

const SYSTEM_PATH = [...new Set([dirname(Bun.which("git")), "/usr/bin", "/bin"])].join(":");

const folders = [];

export function removeSandboxes() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** A scratch home and a blank environment. `path` goes before the system's own programs. */
export class Sandbox {
  constructor({ path, env, program = binary } = {}) {
    this.binary = program;
    this.platform = program === macosBinary ? "darwin" : process.platform;
    this.root = realpathSync(mkdtempSync(join(tmpdir(), "convtrack-")));
    folders.push(this.root);
    this.home = join(this.root, "home");
    this.data = join(this.home, ".local/share/convtrack");
    mkdirSync(join(this.root, "tmp"));
    mkdirSync(this.home);
    writeFileSync(join(this.home, ".gitconfig"), "[user]\n\tname = Dev\n\temail = dev@example.com\n");
    this.env = {
      HOME: this.home,
      PATH: path ? `${path}:${SYSTEM_PATH}` : SYSTEM_PATH,
      TMPDIR: join(this.root, "tmp"),
      TZ: "UTC",
      GIT_CONFIG_NOSYSTEM: "1",
      ...(this.platform === "darwin" && { CONVTRACK_HOME: this.data }),
      ...env,
    };
  }

  /** A folder that is no repository. */
  folder(name = "work") {
    const path = resolve(this.root, name);
    mkdirSync(path, { recursive: true });
    return new Folder(this, path);
  }

  /** A repository on `main`, with `files` in its first commit, or with no commit if `files` is null. */
  repo(name = "shop", files = { "README.md": "# Shop\n" }, initFlags = []) {
    const repo = this.folder(name);
    repo.git("init", "-q", "-b", "main", ...initFlags);
    if (files) repo.write(files).commit("Start");
    return repo;
  }

  /** Writes the user's own settings. */
  configure(settings) {
    this.folder(join(this.home, ".config/convtrack")).write({ "config.json": JSON.stringify(settings) });
    return this;
  }
}

/** Runs programs in one folder of a sandbox. */
export class Folder {
  constructor(sandbox, path) {
    this.sandbox = sandbox;
    this.path = path;
  }

  /** A `Context`, for calling the core in this process. */
  context(env = {}) {
    const { home, env: base, platform, binary } = this.sandbox;
    return {
      env: { ...base, ...env },
      cwd: this.path,
      home,
      platform,
      now: Date.now,
      self: [binary],
    };
  }

  file(name) {
    return resolve(this.path, name);
  }

  /** Writes files by relative path; null deletes one. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.file(name)), { recursive: true });
      if (content === null) rmSync(this.file(name), { recursive: true });
      else writeFileSync(this.file(name), content);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.file(name), "utf8");
  }

  has(name) {
    return existsSync(this.file(name));
  }

  #options({ env, input } = {}) {
    return {
      cwd: this.path,
      env: { ...this.sandbox.env, ...env },
      stdin: input?.length ? Buffer.from(input) : "ignore",
    };
  }

  /** Runs any program to its end. Options: `env`, `input`. */
  exec(command, options) {
    const { exitCode, stdout, stderr } = Bun.spawnSync(command, { ...this.#options(options), timeout: 120_000 });
    return { status: exitCode, stdout: stdout.toString(), stderr: stderr.toString() };
  }

  /** Starts a program and returns the process. */
  spawn(command, options) {
    return Bun.spawn(command, { ...this.#options(options), stdout: "pipe", stderr: "pipe" });
  }

  /** Like `exec`, but servers in this process go on answering meanwhile. */
  async execAsync(command, options) {
    const child = this.spawn(command, options);
    const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    return { status, stdout, stderr };
  }

  /** Runs the compiled binary. The last argument may be options. */
  convtrack(...args) {
    return this.exec(...commandOf([this.sandbox.binary, ...args]));
  }

  convtrackAsync(...args) {
    return this.execAsync(...commandOf([this.sandbox.binary, ...args]));
  }

  /** Runs a convtrack command that must succeed with `--json`, and parses what it prints. */
  json(command, ...args) {
    return JSON.parse(this.#succeed([this.sandbox.binary, command, "--json", ...args]));
  }

  /** Waits for all background work, which must succeed. */
  flush(options = {}) {
    this.#succeed([this.sandbox.binary, "flush", options]);
    return this;
  }

  /** Runs git, which must succeed, and returns its output without the final newline. */
  git(...args) {
    return this.#succeed(["git", ...args]).replace(/\n+$/, "");
  }

  /** Commits everything, and returns the commit's id. */
  commit(message, options = {}) {
    this.git("add", "-A");
    this.git("commit", "-qm", message, options);
    return this.git("rev-parse", "HEAD");
  }

  message(revision = "HEAD") {
    return this.git("log", "-1", "--format=%B", revision);
  }

  #succeed(words) {
    const [command, options] = commandOf(words);
    const { status, stdout, stderr } = this.exec(command, options);
    if (status !== 0) throw new Error(`${command.join(" ")} exited with ${status}:\n${stderr}${stdout}`);
    return stdout;
  }
}

const commandOf = (words) => (typeof words.at(-1) === "object" ? [words.slice(0, -1), words.at(-1)] : [words, {}]);
