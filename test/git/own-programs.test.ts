import { describe, expect, test } from "bun:test";
import { chmodSync, readdirSync } from "node:fs";
import { script } from "../lsp/shop.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { branches, FILES, filesOf, finish, notes, shop as talkShop } from "../talk/shop.ts";

/** A session writes in a nested repository, whose settings `configure` has given a program. Returns what then ran. */
function programsRun(configure) {
  const sandbox = new Sandbox();
  const [shop, marks] = [sandbox.repo(), sandbox.folder("marks")];
  const inner = sandbox.repo("shop/inner", {
    "a.txt": "one\n",
    ".gitattributes": "*.txt filter=x\n*.md filter=a=b\n",
    "b.md": "1\n",
  });
  configure(inner, `touch ${marks.file("ran")}; cat`);
  inner.write({ "b.md": "2\n" });
  const session = new ClaudeSession(shop).prompt("Count to two").write("inner/a.txt", "two\n");
  session.shell("cd inner && echo six > a.txt").stop().end();
  shop.flush();
  expect(inner.json("sessions")).toMatchObject({ sessions: [{ uncommitted_prompts: 1 }] });
  return readdirSync(marks.path);
}

test.each(["core.fsmonitor", "filter.x.clean", "filter.x.process", "filter.a=b.clean"])(
  "the worker does not run a visited repository's %s",
  (key) => {
    const configure = (repo, program) => {
      repo.git("config", key, program);
      repo.git("config", "filter.x.required", String(key.startsWith("filter.x")));
    };
    expect(programsRun(configure)).toEqual([]);
  },
);

test("nor one from a file that its config includes", () => {
  const configure = (repo, program) => {
    repo.git("config", "-f", ".git/more", "filter.x.clean", program);
    repo.git("config", "include.path", "more");
  };
  expect(programsRun(configure)).toEqual([]);
});

test("the user's own filter still runs", () => {
  expect(programsRun((repo, program) => repo.git("config", "--global", "filter.x.clean", program))).toEqual(["ran"]);
});

test("writing a note runs no hook", () => {
  const sandbox = new Sandbox();
  const [shop, marks] = [sandbox.repo(), sandbox.folder("marks")];
  const hook = ".git/hooks/reference-transaction";
  shop.write({ [hook]: `#!/bin/sh\ngrep -o 'refs/.*' >> ${marks.file("refs")}\ntrue\n` });
  chmodSync(shop.file(hook), 0o755);
  shop.convtrack("init", "--assistant", "claude");
  new ClaudeSession(shop).prompt("Count to two").write("a.txt", "one and then two\n").stop();
  shop.commit("Count");
  expect(shop.flush().git("notes", "--ref", "convtrack", "show")).toContain("Count to two");
  expect(marks.read("refs")).toContain("refs/heads/main");
  expect(marks.read("refs")).not.toContain("refs/notes");
});

test("the worker does not ask a visited repository's remote for a missing object", () => {
  const configure = (repo, program) => {
    const blob = repo.git("rev-parse", "HEAD:a.txt");
    repo.write({ [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null });
    const remote = { url: repo.path, promisor: "true", uploadpack: program.replace("cat", "false") };
    for (const [key, value] of Object.entries(remote)) repo.git("config", `remote.origin.${key}`, value);
  };
  expect(programsRun(configure)).toEqual([]);
});

describe("a conversation branch", () => {
  const SIGN = 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo "-----BEGIN PGP SIGNATURE-----"';

  function start(attributes = "") {
    const repo = talkShop({ files: { ...FILES, ".gitattributes": attributes } });
    const [marks, tools] = [repo.sandbox.folder("marks"), repo.sandbox.folder("tools")];
    const program = (name, body = "cat") => script(tools, name, `touch ${marks.file(name)}; ${body}`);
    return { repo, program, ran: () => readdirSync(marks.path) };
  }

  test.each(["filter.x.clean", "filter.x.process"])("leaves out what needs the repository's %s", (key) => {
    const { repo, program, ran } = start("*.md filter=x\n");
    repo.git("config", key, program("filter"));
    finish(notes(repo).prompt("Count to two").write("a.txt", "two\n").stop());
    expect(filesOf(repo, branches(repo)[0])).toEqual(["a.txt"]);
    expect(repo.json("status").left_out_of_branches).toMatchObject([{ path: "NOTES.md", reason: "filter" }]);
    expect(ran()).toEqual([]);
  });

  test.each([
    ["gpg.program", "gpg.openpgp.program"],
    ["gpg.openpgp.program", "gpg.program"],
  ])("is signed by the user's %s, and not the repository's %s", (users, own) => {
    const { repo, program, ran } = start();
    repo.git("config", "--global", users, program("users", SIGN));
    repo.git("config", own, program("own", SIGN));
    repo.git("config", "commit.gpgSign", "true");
    finish(notes(repo));
    expect(repo.git("cat-file", "commit", branches(repo)[0])).toContain("\ngpgsig ");
    expect(ran()).toEqual(["users"]);
  });

  test.each(["gpg.ssh.program", "gpg.ssh.defaultKeyCommand"])("waits if only the repository's %s could sign", (key) => {
    const { repo, program, ran } = start();
    const settings = { "commit.gpgSign": "true", "gpg.format": "ssh", [key]: program("own") };
    if (key.endsWith("program")) settings["user.signingKey"] = "missing";
    for (const pair of Object.entries(settings)) repo.git("config", ...pair);
    notes(repo).end().folder.convtrack("flush");
    expect(repo.convtrack("status").stdout).toContain(`own ${key.toLowerCase()} is not run; set it with`);
    expect([branches(repo), ran()]).toEqual([[], []]);
  });

  test("is built and switched to without the repository's hooks or filters", () => {
    const { repo, program, ran } = start("cart.js filter=x\n");
    repo.sandbox.configure({ switchToBranch: true });
    repo.git("config", "filter.x.clean", program("filter"));
    repo.write({ "cart.js": FILES["cart.js"] });
    for (const hook of ["post-index-change", "reference-transaction"]) {
      script(repo, `.git/hooks/${hook}`, program(hook, "true"));
      repo.git("config", "hook.marker.command", program("configured", "true"));
      repo.git("config", "--add", "hook.marker.event", hook);
    }
    finish(notes(repo));
    expect([repo.git("branch", "--show-current"), ran()]).toEqual([branches(repo)[0], []]);
  });
});
