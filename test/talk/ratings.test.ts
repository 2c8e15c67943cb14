import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { rows } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

const TOTAL = "func Total() int {\n\treturn 1\n}\n";

function start() {
  const files = {
    "cart/a.go": `package cart\n\n${TOTAL}`,
    "rate.ts": "export const rate = 1;\n",
    "old.ts": "export const old = 1;\n",
  };
  const repo = new Sandbox().repo("shop", files);
  repo.convtrack("init", "--assistant", "claude");
  const session = new ClaudeSession(repo);
  function changes() {
    const name = readdirSync(repo.flush().file(".talk/conversations")).find((each) => each.endsWith("Z.md"));
    return Bun.YAML.parse(repo.read(`.talk/conversations/${name}`).split("---\n")[1]).changes;
  }
  return { repo, session, changes };
}

test("a turn's summary rates each file as one that is made afresh does", () => {
  const { repo, session, changes } = start();
  const steps = [
    () => session.write("cart/b.go", `package cart\n\n${TOTAL}`).write("local.ts", "export const a = 1;\n"),
    () => session.edit("cart/a.go", TOTAL, "").edit("rate.ts", "= 1", "= 2").edit("old.ts", "= 1", "= 2"),
    () => session.shell("mv old.ts new.ts"),
    () => repo.git("checkout", "rate.ts"),
    () => repo.write({ ".gitignore": "local.ts\n" }),
    () => repo.commit("Work"),
    () => session.edit("new.ts", "const old", "const young"),
  ];
  for (const [index, step] of steps.entries()) {
    session.prompt(`Step ${index}`);
    repo.flush();
    step();
    session.shell("true").stop();
    const kept = changes();
    session.end();
    expect(kept).toEqual(changes());
  }
  expect(
    changes()
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["cart/a.go", "cart/b.go", "new.ts"]);
});

test("a forgotten prompt leaves no rating behind", () => {
  const { repo, session, changes } = start();
  session.prompt("One").edit("rate.ts", "= 1", "= 2").stop();
  session.prompt("Two").write("plan.ts", "export const merger = 1;\n").stop();
  expect(changes()).toHaveLength(2);
  repo.json("forget", session.id, "--prompt", "2");
  expect(rows(repo, "SELECT path FROM ratings")).toEqual([]);
});

test("a turn's summary titles earlier turns as one that is made afresh does, and not by a forgotten one", () => {
  const { repo, session } = start();
  const prompts = () => {
    const name = readdirSync(repo.flush().file(".talk/conversations")).find((each) => each.endsWith("Z.md"));
    return repo.read(`.talk/conversations/${name}`).match(/^→ .*/gm) ?? [];
  };
  session.prompt("The rate is too low for freight").stop("Shall I raise the freight rate in rate.ts to 2?");
  session.prompt("yes").edit("rate.ts", "rate = 1", "freightRate = 2").stop();
  const later = (n) =>
    session
      .prompt(`Set old to ${n + 1} in old.ts`)
      .edit("old.ts", `= ${n}`, `= ${n + 1}`)
      .stop();
  for (const n of [1, 2]) {
    repo.flush();
    later(n);
  }
  const kept = prompts();
  expect(kept.join()).toMatch(/→ assistant: .*freight rate/);
  session.end();
  expect(prompts()).toEqual(kept);

  expect(repo.convtrack("forget", session.id, "--prompt", "1").status).toBe(0);
  later(3);
  expect(prompts().join()).not.toContain("freight");
});

test("a summary lists first what breaks users, by the package's entry points", () => {
  const repo = new Sandbox().repo("shop", {
    "package.json": '{"name": "shop", "main": "z.js"}',
    "z.js": "export function total() {}\n",
    "inner.js": "export function help() {}\n",
  });
  repo.convtrack("init", "--assistant", "claude");
  const session = new ClaudeSession(repo).prompt("Rename things").edit("z.js", "total", "sum");
  session.edit("inner.js", "help", "assist").write("Dockerfile", "FROM node\n").stop();
  const name = readdirSync(repo.flush().file(".talk/conversations")).find((each) => each.endsWith("Z.md"));
  const text = repo.read(`.talk/conversations/${name}`);
  expect(Bun.YAML.parse(text.split("---\n")[1])).toMatchObject({
    format: 1,
    changes: [
      { path: "z.js", level: "high", breaking: true, kinds: ["api", "logic"] },
      { path: "Dockerfile", level: "high", breaking: false, kinds: ["deployment"] },
      { path: "inner.js", level: "mid", breaking: false },
    ],
  });
  expect(text).toContain("⚠️\n- **z.js**: removes export `total` — **breaking**\n- **Dockerfile**");
});
