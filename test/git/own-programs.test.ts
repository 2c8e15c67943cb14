import { expect, test } from "bun:test";
import { chmodSync, readdirSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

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
