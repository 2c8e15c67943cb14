/** A real Gitea on loopback, with two users: `dev`, and `guest` for forks. */
import { findTool, Sandbox } from "../support/sandbox.ts";

function freePort() {
  const probe = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const { port } = probe;
  probe.stop(true);
  return port;
}

export async function startGitea() {
  const program = findTool("gitea");
  if (!program) throw new Error("The end-to-end tests need gitea");
  const port = freePort();
  const url = `http://127.0.0.1:${port}`;
  const folder = new Sandbox().folder("gitea");
  folder.write({
    "app.ini": `WORK_PATH = ${folder.path}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder.file("gitea.db")}
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`,
  });
  const command = (...args) => [program, "-c", folder.file("app.ini"), ...args];
  const run = (...args) => {
    const { status, stdout, stderr } = folder.exec(command(...args));
    if (status !== 0) throw new Error(`gitea ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout.trim().split("\n").at(-1);
  };
  run("migrate");
  const [token, guestToken] = ["dev", "guest"].map((name) => {
    const account = ["--password", crypto.randomUUID(), "--email", `${name}@example.com`];
    run("admin", "user", "create", "--username", name, ...account, "--must-change-password=false");
    return run("admin", "user", "generate-access-token", "-u", name, "--scopes", "all", "--raw");
  });
  const server = folder.spawn(command("web"));
  while (!(await fetch(`${url}/api/healthz`).catch(() => undefined))) {
    if (server.exitCode !== null) throw new Error(`gitea did not start:\n${await server.stdout.text()}`);
    await Bun.sleep(100);
  }

  async function api(method, path, body, key = token) {
    const headers = { authorization: `token ${key}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  return {
    api,
    env: { TRACKER_FORGE_URL: url, TRACKER_FORGE_TOKEN: token },
    url,
    guest: {
      api: (method, path, body) => api(method, path, body, guestToken),
      env: { TRACKER_FORGE_URL: url, TRACKER_FORGE_TOKEN: guestToken },
    },
    /** Makes a private copy of a repository its origin. Git is left with no credentials of its own. */
    async host(repo, name) {
      await api("POST", "/user/repos", { name, private: true, default_branch: "main" });
      repo.git("remote", "add", "origin", `${url}/dev/${name}.git`);
      repo.git("-c", `http.extraHeader=Authorization: token ${token}`, "push", "-q", "origin", "main");
      // Gitea takes a push in after it has answered.
      while ((await api("GET", `/repos/dev/${name}`)).empty) await Bun.sleep(100);
    },
    async stop() {
      server.kill("SIGKILL");
      await server.exited;
    },
  };
}
