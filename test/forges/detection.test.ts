import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { githubApiRoot } from "../../src/forges/github.ts";
import { parseRemote } from "../../src/forges/remote.ts";
import { findSite } from "../../src/forges/site.ts";
import { findToken } from "../../src/forges/token.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startForge } from "./servers.ts";

/** A context whose PATH has only these shell scripts. */
function contextWith(env = {}, programs = {}) {
  const bin = new Sandbox().folder("bin");
  for (const [name, script] of Object.entries(programs)) {
    bin.write({ [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(bin.file(name), 0o755);
  }
  return bin.context({ PATH: bin.path, ...env });
}

const DEFAULTS = { mergeRequestProvider: "auto", forgeUrl: "", forgeToken: "" };

async function siteOf(remote, settings, context = contextWith()) {
  const { kind, root, path } = await findSite(context, { ...DEFAULTS, ...settings }, parseRemote(remote));
  return `${kind} ${root} ${path.join("|")}`;
}

describe("the forge of a remote", () => {
  const azure = "azure https://dev.azure.com org|My Project|repo";
  test.each([
    ["https://github.com/o/r.git", "github https://github.com o|r"],
    ["https://user@GitHub.com/o/r/", "github https://github.com o|r"],
    ["git@github.com:o/r.git", "github https://github.com o|r"],
    ["ssh://git@ssh.github.com:443/o/r.js.git", "github https://github.com o|r.js"],
    ["acme@acme.ghe.com:o/r", "github https://acme.ghe.com o|r"],
    ["git@github.corp.example:o/r", "github https://github.corp.example o|r"],
    ["git@gitlab.com:a/b/c/r.git", "gitlab https://gitlab.com a|b|c|r"],
    ["ssh://git@gitlab.corp.example:2222/a/r.git", "gitlab https://gitlab.corp.example a|r"],
    ["https://gitlab.corp.example:8443/a/r", "gitlab https://gitlab.corp.example:8443 a|r"],
    ["https://codeberg.org/o/r", "gitea https://codeberg.org o|r"],
    ["https://forgejo.example/code/o/r.git", "gitea https://forgejo.example/code o|r"],
    ["https://org@dev.azure.com/org/My%20Project/_git/repo", azure],
    ["https://dev.azure.com/org/My%20Project/_git/_optimized/repo", azure],
    ["git@ssh.dev.azure.com:v3/org/My%20Project/repo", azure],
    ["ssh://git@ssh.dev.azure.com/v3/org/My%20Project/repo", azure],
    ["https://org.visualstudio.com/DefaultCollection/My%20Project/_git/repo", azure],
    ["org@vs-ssh.visualstudio.com:v3/org/My%20Project/repo", azure],
    ["ssh://org@vs-ssh.visualstudio.com:22/My%20Project/_ssh/repo", azure],
    ["https://dev.azure.com/org/_git/repo", "azure https://dev.azure.com org|repo|repo"],
    ["https://tfs.example:8080/tfs/Coll/P/_git/repo", "azure https://tfs.example:8080 tfs|Coll|P|repo"],
    ["https://dev.azure.com.other.example/org/P/_git/r", "azure https://dev.azure.com.other.example org|P|r"],
  ])("%s", async (remote, expected) => {
    expect(await siteOf(remote)).toBe(expected);
  });

  test.each(["/srv/shop.git", "../shop", "C:\\repos\\shop", "file:///srv/shop", "ext::sh -c id"])(
    "%s is none",
    (remote) => {
      expect(parseRemote(remote)).toBeUndefined();
    },
  );

  test("forgeUrl gives the path of an install, and applies only to its own host", async () => {
    const settings = { forgeUrl: "https://gitlab.corp.example/code/" };
    const expected = "gitlab https://gitlab.corp.example/code a|r";
    expect(await siteOf("https://gitlab.corp.example/code/a/r.git", settings)).toBe(expected);
    expect(await siteOf("git@gitlab.corp.example:a/r.git", settings)).toBe(expected);
    expect(await siteOf("git@ssh.gitlab.corp.example:a/r", { ...settings, mergeRequestProvider: "gitlab" })).toBe(
      expected,
    );
    expect(await siteOf("git@github.com:o/r", settings)).toBe("github https://github.com o|r");
    expect(await siteOf("git@gitea.other.example:o/r", settings)).toBe("gitea https://gitea.other.example o|r");
    expect(await siteOf("git@github.corp.example:o/r", settings)).toBe("github https://github.corp.example o|r");
  });

  test("an SSH alias stands for its host", async () => {
    const context = contextWith({}, { ssh: '[ "$3" = work ] && echo "hostname github.com"' });
    expect(await siteOf("git@work:o/r.git", {}, context)).toBe("github https://github.com o|r");
  });

  test("the variables of a forge's own tool name it", async () => {
    const context = contextWith({ GITLAB_HOST: "code.example" });
    expect(await siteOf("git@code.example:a/r", {}, context)).toBe("gitlab https://code.example a|r");
  });

  test.each(["github", "gitlab", "gitea"])(
    "a host with no telling name is asked, without a token: %s",
    async (kind) => {
      const forge = startForge(kind);
      expect(await siteOf(forge.remote)).toStartWith(`${kind} ${forge.url} acme|`);
      expect(forge.seen.filter((request) => request.authorization)).toEqual([]);
    },
  );

  test("an unknown host is an error that names the setting", async () => {
    const forge = startForge("azure");
    await expect(siteOf(`${forge.url}/o/r`)).rejects.toMatchObject({
      hint: expect.stringMatching("mergeRequestProvider"),
    });
  });

  test("GitHub's API", () => {
    expect(["https://github.com", "https://a.ghe.com", "https://ghe.example"].map(githubApiRoot)).toEqual([
      "https://api.github.com",
      "https://api.a.ghe.com",
      "https://ghe.example/api/v3",
    ]);
  });
});

describe("which host gets a token", () => {
  const tokenFor = (kind, root, env, { programs, remote = `${root}/o/r`, ...settings } = {}) =>
    findToken(contextWith(env, programs), { ...DEFAULTS, ...settings }, { kind, root, path: [] }, parseRemote(remote));

  test.each([
    ["github", "https://github.com", { GITHUB_TOKEN: "t\n" }],
    ["github", "https://ghe.example", { GH_ENTERPRISE_TOKEN: "t", GH_HOST: "ghe.example" }],
    ["github", "https://ghe.example", { GITHUB_TOKEN: "t", GITHUB_SERVER_URL: "https://ghe.example" }],
    ["gitlab", "https://gitlab.com", { GITLAB_TOKEN: "t" }],
    ["gitlab", "https://code.example", { GITLAB_TOKEN: "t", GITLAB_HOST: "code.example" }],
    ["azure", "https://dev.azure.com", { AZURE_DEVOPS_EXT_PAT: "t" }],
    ["gitea", "https://tea.example", { GITEA_TOKEN: "t", GITEA_HOST: "https://tea.example" }],
  ])("%s at %s, with %j, and nobody else", async (kind, root, env) => {
    expect(await tokenFor(kind, root, env)).toBe("t");
    for (const other of [`${root}.other.example`, `${root}:8443`, root.replace("https", "http")]) {
      expect(await tokenFor(kind, other, env)).toBeUndefined();
    }
  });

  test("a token that names no host goes to none", async () => {
    const env = { GITEA_TOKEN: "t", GH_ENTERPRISE_TOKEN: "t" };
    for (const kind of ["gitea", "github"]) {
      expect(await tokenFor(kind, "https://code.example", env, { forgeToken: "t" })).toBeUndefined();
    }
  });

  test("the token of a self-hosted GitLab does not go to gitlab.com", async () => {
    expect(
      await tokenFor("gitlab", "https://gitlab.com", { GITLAB_TOKEN: "t", GITLAB_HOST: "code.example" }),
    ).toBeUndefined();
  });

  test("a token in the remote's own URL", async () => {
    expect(await tokenFor("gitea", "https://tea.example", {}, { remote: "https://me:t@tea.example/o/r" })).toBe("t");
  });

  const programs = {
    gh: '[ -n "$GH_ENTERPRISE_TOKEN" ] && echo leaked && exit; [ "$*" = "auth token --hostname github.com" ] && echo from-gh',
    // For a host that it does not know, the real one's `config get` prints the global token.
    glab: '[ "$1" = config ] && echo from-glab || [ "$*" = "auth status --hostname gitlab.com" ]',
    az: '[ "$1 $2" = "account get-access-token" ] && echo from-az',
  };

  test.each([
    ["github", "https://github.com", "from-gh"],
    ["gitlab", "https://gitlab.com", "from-glab"],
    ["azure", "https://dev.azure.com", "from-az"],
  ])("a login lends its token to %s", async (kind, root, token) => {
    expect(await tokenFor(kind, root, {}, { programs })).toBe(token);
    expect(await tokenFor(kind, "https://other.example", { GH_ENTERPRISE_TOKEN: "t" }, { programs })).toBeUndefined();
  });
});
