/** The real lefthook and pre-commit. husky needs no other program, so its tests are with the rest of setup's. */
import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { playTurn, snapshot, succeed, withNewGit, withOldGit } from "../setup/support.ts";
import { findTool } from "../support/sandbox.ts";

const HOOKS = ["prepare-commit-msg", "commit-msg", "post-commit"];

/** Each refuses a message with WIP in it. */
const MANAGERS = {
  lefthook: {
    files: {
      "lefthook.yml": Bun.YAML.stringify(
        Object.fromEntries(
          HOOKS.map((hook) => [
            hook,
            { commands: { check: { run: hook === "commit-msg" ? "! grep -q WIP {1}" : "true" } } },
          ]),
        ),
      ),
    },
    install: ["install", "--force"],
  },
  "pre-commit": {
    files: {
      ".pre-commit-config.yaml": JSON.stringify({
        repos: [
          {
            repo: "local",
            hooks: [{ id: "wip", name: "wip", entry: "WIP", language: "pygrep", stages: ["commit-msg"] }],
          },
        ],
      }),
    },
    install: ["install", ...HOOKS.flatMap((hook) => ["-t", hook])],
  },
};

for (const [age, sandboxOf] of [
  ["before 2.54", withOldGit],
  ["from 2.54", withNewGit],
]) {
  describe.each(Object.keys(MANAGERS))(`%s with git ${age}`, (name) => {
    function start() {
      const sandbox = sandboxOf();
      symlinkSync(findTool(name), sandbox.folder("bin").file(name));
      const repo = sandbox.repo("shop", MANAGERS[name].files);
      const install = () => expect(repo.exec([name, ...MANAGERS[name].install])).toMatchObject({ status: 0 });
      return { repo, install };
    }

    function expectBothToWork(repo, justBefore) {
      const prompt = playTurn(repo);
      repo.git("add", "-A");
      justBefore();
      repo.git("commit", "-m", "Add a module");
      expect(repo.message().split(prompt)).toHaveLength(2);
      expect(repo.flush().json("status").sessions).toEqual([]);
      expect(repo.exec(["git", "commit", "--allow-empty", "-m", "WIP"]).status).toBe(1);
    }

    test("it was there first, reinstalls itself just before a commit, and is left as it was", () => {
      const { repo, install } = start();
      install();
      const before = snapshot({ root: repo.file(".git/hooks") });
      succeed(repo, "init");
      expectBothToWork(repo, install);
      succeed(repo, "uninstall");
      expect(snapshot({ root: repo.file(".git/hooks") })).toEqual(before);
    });

    test("it comes after init, twice, and uninstall leaves nothing of ours", () => {
      const { repo, install } = start();
      succeed(repo, "init");
      expectBothToWork(repo, install);
      expectBothToWork(repo, install);
      succeed(repo, "uninstall");
      expect(JSON.stringify(snapshot({ root: repo.file(".git/hooks") }))).not.toMatch(/convtrack(?!-)/);
      expect(repo.exec(["git", "commit", "--allow-empty", "-m", "WIP"]).status).toBe(1);
    });
  });
}
