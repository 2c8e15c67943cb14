import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { ClaudeTranscript } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary } from "../support/sandbox.ts";
import { addProgram, begun, REQUEST, shopWith, started } from "./support.ts";

function withTranscript(folder, id) {
  const { id: key, path } = new ClaudeTranscript(folder.sandbox, folder.path, { id }).prompt(REQUEST).reply("Done.");
  return begun(folder, { id: key, transcriptPath: path });
}

test("a session is reopened by its own assistant, in the folder where it began, and its status is passed on", () => {
  const shop = shopWith("claude");
  const inner = shop.sandbox.folder("shop/billing");
  const { id } = withTranscript(inner);
  const result = shop.sandbox.folder().convtrack("resume", id.slice(0, 6), { env: { STATUS: "7" } });
  expect(started(result)).toMatchObject({ program: "claude", folder: inner.path, args: ["--resume", id], brief: "" });
  expect(result.status).toBe(7);
});

test("a brief is in a private file while the assistant runs, and no argument has the session's words", () => {
  const programs = { codex: "codex", gemini: "gemini", cursor: "cursor-agent", kilo: "kilo", antigravity: "agy" };
  const shop = shopWith(...Object.values(programs));
  const { id } = withTranscript(shop);
  for (const [name, program] of Object.entries(programs)) {
    const { brief, args, ...rest } = started(shop.convtrack("resume", id, "--in", name));
    expect(rest).toEqual({ program, folder: shop.path, modes: "drwx------\n-rw-------" });
    expect(brief).toContain(`> ${REQUEST}`);
    expect(args.at(-1)).toMatch(/^\[convtrack hand-off from .*\/briefs\/[\w-]+\.md /);
    expect(args.join(" ")).not.toContain("invoice");
  }
  expect(readdirSync(`${shop.sandbox.data}/briefs`)).toEqual([]);
});

test("a lost transcript, or an id that would be a flag, gets a new session", () => {
  const shop = shopWith("claude");
  const lost = shop.convtrack("resume", begun(shop).id);
  expect(lost.stderr).toStartWith("Its transcript is gone. Handing");
  expect(started(lost).brief).toContain(REQUEST);

  const { id } = withTranscript(shop, "--version");
  expect(started(shop.convtrack("resume", "--", id)).args).toEqual([expect.stringMatching(/^\[convtrack hand-off/)]);
});

test("a missing program is named with the other ways, and a repository's files do not stand in for it", () => {
  const shop = shopWith("codex");
  const { id } = withTranscript(shop);
  addProgram(shop, "claude");
  addProgram(shop, "node_modules/.bin/claude");
  const result = shop.convtrack("resume", id, { env: { PATH: `.::node_modules/.bin:${shop.sandbox.env.PATH}` } });
  expect(result).toMatchObject({ status: 1, stdout: "" });
  expect(result.stderr).toContain("there is no `claude` on PATH");
  expect(result.stderr).toContain(`resume ${id.slice(0, 8)} --in codex`);
  expect(shop.convtrack("resume", id, "--in", "vscode").stderr).toContain("--print");
  expect(shop.convtrack("resume", id, "--in", "./claude").status).toBe(2);
});

test("the work of a removed worktree goes on in the same repository, and nowhere else", () => {
  const shop = shopWith("claude");
  shop.git("worktree", "add", "-q", "../side");
  const side = shop.sandbox.folder("side");
  const { id } = withTranscript(side);
  shop.flush();
  rmSync(side.path, { recursive: true });
  expect(started(shop.convtrack("resume", id))).toMatchObject({
    folder: shop.path,
    brief: expect.stringContaining(REQUEST),
  });
  expect(shop.sandbox.repo("other").convtrack("resume", id)).toMatchObject({ status: 1, stdout: "" });
});

test("with no session, it asks at a terminal, and elsewhere only lists", async () => {
  const shop = shopWith("claude");
  expect(shop.convtrack("resume").stderr).toContain("No session has been recorded");
  const { id } = withTranscript(shop);
  const later = new ClaudeSession(shop).prompt("Explain the refund rules").stop();
  const listed = shop.convtrack("resume");
  expect(listed.stdout).toMatch(new RegExp(`^${later.id.slice(0, 8)} .*refund.*\n${id.slice(0, 8)} .*invoice`));
  expect(listed.stderr).toStartWith("Nothing was started");

  let screen = "";
  const closed = Promise.withResolvers();
  function data(terminal, bytes) {
    const wasAsked = screen.includes("Which one?");
    screen += Buffer.from(bytes);
    if (!wasAsked && screen.includes("Which one?")) terminal.write("2\n");
  }
  const terminal = { data, exit: closed.resolve };
  const child = Bun.spawn([binary, "resume"], { cwd: shop.path, env: shop.sandbox.env, terminal });
  expect(await child.exited).toBe(0);
  await closed.promise;
  expect(screen).toContain(`--resume\0${id}`);
});
