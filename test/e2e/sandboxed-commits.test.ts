/** Commits and questions from a process that cannot write to the data folder, and what it may leave for later. */
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { stricterVariables } from "../../src/config/stricter.ts";
import { leave, leftIn } from "../../src/runtime/left-events.ts";
import { pauseWorker } from "../../src/runtime/lock.ts";
import { ClaudeTranscript } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { compileAsMacos } from "../support/macos.ts";
import { Sandbox } from "../support/sandbox.ts";
import { pendingIn, promptsOn, query, shop } from "../support/shop.ts";
import { writingOnly } from "./bubblewrap.ts";

const PROMPT = "Raise the timeout";
const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

function edited(options) {
  const made = shop(options);
  made.session.prompt(PROMPT);
  made.repo.flush();
  made.session.edit("config.ts", "= 30", "= 60");
  return made;
}

function tryInside(repo, script, { env, flags, writable = [repo.path] } = {}) {
  const { sandbox } = repo;
  const command = [...writingOnly([...writable, sandbox.env.TMPDIR], flags), "sh", "-ec"];
  return repo.exec([...command, `convtrack() { ${sandbox.binary} "$@"; }\n${script}`], { env });
}

function inside(...given) {
  const { status, stdout, stderr } = tryInside(...given);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

const leftBy = (repo) => readdirSync(repo.file(".git")).filter((name) => name.startsWith("convtrack-"));
const carried = (repo) =>
  query(repo, "SELECT commit_id, text, withheld FROM carried JOIN prompts ON id = prompt_id ORDER BY carried.at, id");

test.each(["closed", "open"])("several commits and an amend each get their own prompts, with the store %s", (state) => {
  const { repo, session } = edited({ settings: { batchWindowMinutes: 0 } });
  session.stop().prompt(`Improve the notes with ${SECRET}`);
  using other = new Database(`${repo.flush().sandbox.data}/store.db`);
  other.run("PRAGMA busy_timeout = 10000; SELECT count(*) FROM prompts");
  if (state === "closed") other.close();
  session.edit("notes.md", "Notes", "Better notes");
  inside(
    repo,
    `git commit -qm One config.ts; git commit -qm Tow notes.md; git commit -q --amend -m Two
     echo mine >mine.txt; git add mine.txt; git commit -qm Mine`,
  );
  const notes = "Improve the notes with [REDACTED]";
  expect(["HEAD~2", "HEAD~", "HEAD"].map((commit) => promptsOn(repo, commit))).toEqual([[PROMPT], [notes], []]);
  expect(
    leftBy(repo)
      .map((name) => repo.read(`.git/${name}`))
      .join(),
  ).not.toMatch(/timeout|Improve|ghp_/);

  // Nothing but the turn's end tells anyone to look here.
  session.stop();
  const [two, one] = repo.git("rev-list", "HEAD~").split("\n");
  expect(carried(repo.sandbox.folder())).toEqual([
    { commit_id: one, text: PROMPT, withheld: 0 },
    { commit_id: two, text: notes, withheld: 0 },
  ]);
  expect([pendingIn(repo), leftBy(repo)]).toEqual([[], []]);
  expect(repo.json("why", "notes.md:1").ai.prompt).toBe(notes);
});

test("what the person said in mid-turn is carried once, though only the transcript had it", () => {
  const { repo, session } = edited();
  const questions = [{ question: "Which timeout?", options: [{ label: "60 seconds" }] }];
  const record = (type, content, more) =>
    JSON.stringify({
      type,
      uuid: crypto.randomUUID(),
      sessionId: session.id,
      cwd: repo.path,
      timestamp: new Date(),
      message: { role: type, content },
      ...more,
    });
  const [{ at }] = query(repo, "SELECT at FROM prompts");
  const lines = [
    record("user", PROMPT, { promptId: session.promptId, timestamp: new Date(at) }),
    record("assistant", [{ type: "tool_use", id: "ask", name: "AskUserQuestion", input: { questions } }]),
    record("user", [{ type: "tool_result", tool_use_id: "ask", content: "answered" }], {
      toolUseResult: { questions, answers: { "Which timeout?": "60 seconds" } },
    }),
  ];
  repo.write({ [session.transcriptPath]: `${lines.join("\n")}\n` });
  session.edit("config.ts", "retries = 1", "retries = 2");
  inside(repo, "git commit -qam Tiemout; git commit -q --amend -m Timeout");
  expect(promptsOn(repo)).toEqual([PROMPT, expect.stringContaining("60 seconds")]);
  session.stop();
  const head = repo.git("rev-parse", "HEAD");
  expect(carried(repo).map(({ commit_id }) => commit_id)).toEqual([head, head]);
  expect(pendingIn(repo)).toEqual([]);
});

test("a commit that was aborted outside, and one with its block turned off, are told apart", () => {
  const { repo } = edited();
  repo.exec(["git", "commit", "-a"], { env: { GIT_EDITOR: "false" } });
  inside(repo, "git commit -qam Bare", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  expect(repo.message()).toBe("Bare");
  expect(carried(repo)).toMatchObject([{ text: PROMPT, withheld: 1 }]);
});

test("an amend drops a forgotten prompt", () => {
  const { repo, session } = edited();
  repo.commit("Subject");
  repo.flush().convtrack("forget", session.id);
  inside(repo, "git commit -q --amend --no-edit");
  expect(repo.message()).toBe("Subject");
});

test("a failure reaches doctor, and the prompts stay pending", () => {
  const { repo, sandbox } = edited();
  const junk = sandbox.folder("junk").write({ "store.db": "not a store".repeat(100) });
  inside(repo, "git commit -qam Subject", { flags: ["--ro-bind", junk.path, sandbox.data] });
  expect(repo.message()).toBe("Subject");
  expect(repo.convtrack("doctor").stdout).toContain("sandbox: commit: no prompts were added");
  expect(pendingIn(repo)).toEqual([PROMPT]);
});

test("questions are answered with no right to write, and commands that change something say why they cannot", async () => {
  const { repo, session } = edited();
  using _ = await pauseWorker(repo.context());
  inside(repo, "git commit -qam Subject");
  session.edit("notes.md", "Notes", "Better notes");
  const questions = ["why config.ts:1", "why HEAD", "blame config.ts", "log", "search timeout", "status", "show"];
  for (const question of [...questions, `read ${session.id} --user`])
    expect(tryInside(repo, `convtrack ${question}`, { writable: [] })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(PROMPT),
    });
  inside(repo, "convtrack blame config.ts");
  expect(repo.git("for-each-ref", "refs/notes")).toBe("");
  expect(tryInside(repo, `convtrack forget ${session.id}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("sandbox"),
  });
});

describe("where ps cannot be run, as in Seatbelt", () => {
  /** With `writer`, the script is a call of the session's, or of a subagent's, that is still running. */
  function committed(script, writer) {
    const { repo, session } = edited({
      sandbox: new Sandbox({ program: compileAsMacos() }),
      settings: { batchWindowMinutes: 0 },
    });
    const flags = ["--ro-bind", "/dev/null", realpathSync("/bin/ps")];
    const command = `git commit -qam Subject; ${script}`;
    writer?.(new ClaudeTranscript(repo.sandbox, repo.path, { id: session.id }).prompt(PROMPT)).call("Bash", {
      command,
    });
    inside(repo, command, { flags, env: writer && { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session.id } });
    return repo;
  }

  test.each(["--no-edit --reset-author", "--no-edit --date=now", "-m Reworded"])("--amend %s keeps the block", (args) =>
    expect(promptsOn(committed(`git commit -q --amend ${args}`))).toEqual([PROMPT]),
  );

  const [own, delegated] = [(transcript) => transcript, (transcript) => transcript.subagent()];
  // Where the session's own turn is running, a new commit would get its prompt too, but with the other file.
  const filesLine = (repo) => repo.message().match(/Files: .*/)?.[0];

  test.each([
    ["git commit -qa --amend -m Reworded", own],
    ["git commit -qa --amend -m Reworded --date=2020-01-01", delegated],
    [`sh -c 'git -C . commit -qa --amend --reset-author -m "$(echo Reworded)"'`, own],
    ["echo Reworded | git commit -qa --amend --date=2020-01-01 -F -", own],
  ])("the transcript shows that %s amends", (command, writer) =>
    expect(filesLine(committed(`echo Mine >notes.md; ${command}`, writer))).toBe("Files: config.ts"),
  );

  test.each(["git commit -qaC HEAD", "git commit -qam 'Explain --amend'; false && git commit --amend -m Never || :"])(
    "and that %s does not",
    (command) => expect(committed(`echo Mine >notes.md; ${command}`, own).message()).not.toContain("config.ts"),
  );

  test("a commit in the same second gets none", () =>
    expect(committed('echo Mine >notes.md; git commit -qam Mine --date="$(git log -1 --format=%aI)"').message()).toBe(
      "Mine",
    ));

  test("an amend that passes for a new commit keeps its prompts, and the next one writes them", () => {
    const repo = committed("echo Mine >notes.md; git commit -qa --amend -m Reworded --date=2020-01-01");
    expect(repo.message()).toBe("Reworded");
    repo.flush().git("commit", "--amend", "--no-edit");
    expect(promptsOn(repo)).toEqual([PROMPT]);
  });
});

describe("what is left in a git folder", () => {
  const leaveIn = (repo, name, payload, variables = {}) =>
    leave(repo.context(), repo.file(".git"), { name, at: Date.now(), cwd: repo.path, variables }, payload);
  const plan = { prompts: [], repeated: [], finished: [], taken: [], closed: [], lastEdit: 0 };

  test("is not read in a copy of the repository", () => {
    const { repo, sandbox } = edited();
    inside(repo, "git commit -qam Subject");
    const copy = sandbox.folder("copy");
    cpSync(repo.path, copy.path, { recursive: true });
    expect(leftBy(copy)).toHaveLength(1);
    expect(leftIn(copy.context(), copy.file(".git"))).toEqual([]);
  });

  test("cannot claim another repository's prompts or commits, nor set a command", () => {
    const { repo, sandbox } = edited();
    const other = installGitHooks(sandbox.repo("other"));
    new ClaudeSession(other).prompt("Private work").write("a.ts", "export const a = 1;\n");
    const theirs = other.flush().commit("Theirs");
    new ClaudeSession(other).prompt("Private chat").stop();
    const before = carried(repo);
    expect(before).toMatchObject([{ commit_id: theirs }]);

    const commit = repo.git("rev-parse", "HEAD");
    const variables = { TRACKER_MR_COMMAND: "touch ran", TRACKER_AUTO_PUSH: "true", TRACKER_COMMIT_BLOCK: "false" };
    leaveIn(
      repo,
      "post-commit",
      JSON.stringify({ commit, plan: { ...plan, prompts: [2, 3], finished: [3] } }),
      variables,
    );
    leaveIn(repo, "post-rewrite", `${theirs} ${commit}\n`);
    expect(stricterVariables(variables)).toEqual({ TRACKER_COMMIT_BLOCK: "false" });
    expect(carried(repo)).toEqual(before);
    expect([pendingIn(other), leftBy(repo)]).toEqual([["Private chat"], []]);
  });

  test("is refused if it is no git hook's, names no commit or is a link", () => {
    const { repo, sandbox } = edited();
    leaveIn(repo, "userpromptsubmit", JSON.stringify({ session_id: "s", prompt: "Made up" }));
    leaveIn(repo, "post-commit", JSON.stringify({ commit: "--output=file" }));
    leaveIn(repo, "post-commit", "{");
    const kept = sandbox.folder().write({ kept: '{"name":"failure","variables":{}}\nFrom elsewhere' }).file("kept");
    symlinkSync(kept, repo.file(`.git/${leftBy(repo)[0].replace(".left", "0.left")}`));
    expect([pendingIn(repo), leftBy(repo), existsSync(kept)]).toEqual([[PROMPT], [], true]);
    const log = repo.read(`${sandbox.data}/convtrack.log`);
    expect(log.match(/an event was refused/g)).toHaveLength(3);
    expect(log).not.toContain("From elsewhere");
  });
});

describe("what Gemini CLI's hooks leave in its cache", () => {
  function geminiShop() {
    const made = shop({ sandbox: new Sandbox({ program: compileAsMacos() }) });
    const { repo, sandbox } = made;
    const writable = [repo.flush().path, sandbox.folder("home/.cache").path];
    const send = (event, fields, env) => {
      const payload = JSON.stringify({ session_id: "g", cwd: repo.path, timestamp: new Date(), ...fields });
      expect(inside(repo, `convtrack hook ${event} --from gemini '${payload}'`, { writable, env })).toBe("{}");
    };
    return { ...made, send };
  }

  test("sends nothing away, names no other file, and joins no other assistant's session", () => {
    const { repo, session, send } = geminiShop();
    session.prompt(PROMPT);
    repo.flush();
    send("BeforeAgent", { prompt: "Hello", transcript_path: repo.file("notes.md") }, { TRACKER_AUTO_PUSH: "true" });
    send("BeforeAgent", { prompt: "Slipped in", session_id: session.id });
    expect(pendingIn(repo).sort()).toEqual(["Hello", PROMPT]);
    const [{ transcript_path, variables }] = query(repo, "SELECT * FROM sessions WHERE key = 'g'");
    expect(transcript_path).toBeNull();
    expect(JSON.parse(variables)).toMatchObject({ TRACKER_AUTO_PUSH: "false", TRACKER_INGEST_ENABLED: "false" });
  });

  test("stays out if recording was off at the time", () => {
    const { repo, sandbox, send } = geminiShop();
    sandbox.configure({ enabled: false });
    send("BeforeAgent", { prompt: "Private" });
    sandbox.configure({});
    expect(query(repo, "SELECT text FROM prompts")).toEqual([]);
  });
});

test("a squash of what another work tree's ended session did gets its prompt", () => {
  const { sandbox, repo } = shop();
  repo.git("worktree", "add", "-q", "../other");
  const other = sandbox.folder("other");
  new ClaudeSession(other).prompt(PROMPT).edit("config.ts", "= 30", "= 60").stop().end();
  other.flush().commit("Draft");
  inside(repo.flush(), "git merge -q --squash other; git commit -qm Squashed");
  expect(promptsOn(repo)).toEqual([PROMPT]);
});
