import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { binary, Sandbox } from "../support/sandbox.ts";

const NOTES = "refs/notes/convtrack";
const code = (name) => `export function ${name}(amount) {\n  return amount * rates.${name};\n}\n`;

const REQUEST = "The checkout total is wrong for customers in Quebec, what could we do about it?";
const OFFER = `There are two ways:

1. Add a provincial levy function for xyzzyq customers
2. Round the checkout total to whole dollars

Which should I do?`;

function team() {
  const sandbox = new Sandbox();
  const remote = sandbox.folder("remote.git");
  remote.git("clone", "-q", "--bare", sandbox.repo().path, ".");
  function member() {
    const repo = new Sandbox().folder("shop");
    repo.git("clone", "-q", `file://${remote.path}`, ".");
    run(repo, "init", "--assistant", "claude");
    return repo;
  }
  return { remote, member };
}

function run(repo, ...args) {
  const { status, stdout, stderr } = repo.convtrack(...args);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** A request, an offer, a choice that writes levy.js, and chat that has nothing to do with it. */
function addLevy(repo) {
  const session = new ClaudeSession(repo).prompt(REQUEST).stop(OFFER);
  session.prompt("do 1").tool("Bash", { command: "cat rates" }, { stdout: "plugh" }).write("levy.js", code("levy"));
  session.stop("The levy is compounded, with key Zq8Xv3Lm9Rt2Wp7Ks4Yn6Bd1Fh5Jc0Ga.");
  session.prompt("what is the capital gains tax on my RSUs?").stop("That depends.");
  repo.flush().commit("Levy");
  repo.flush().git("push", "-q");
  return session;
}

const everShared = (remote) => remote.git("log", "-p", NOTES);
const everHeld = (repo) =>
  repo.git("log", "-p", "--reflog", "--glob=refs/notes/*", "--", ":!levy.js").replace(/^ {4}.*/gm, "");

test("a plain pull brings the notes, does no harm without them, and uninstall undoes it", () => {
  const { member } = team();
  const [author, reader] = [member(), member()];
  reader.git("pull", "-q", "--prune");
  addLevy(author);
  expect(run(author, "sync")).toContain("title: Add a provincial levy");
  reader.git("pull", "-q");
  const { ai, explanation } = reader.json("why", "levy.js:2");
  expect(ai).toMatchObject({ prompt: "do 1", intent: { title: expect.stringContaining("levy"), request: REQUEST } });
  expect(explanation).toBeNull();

  reader.git("config", "remote.origin.tagOpt", "--no-tags");
  run(reader, "init", "--assistant", "claude");
  expect(reader.git("config", "--get-all", "remote.origin.fetch").split("\n")).toHaveLength(2);
  reader.git("remote", "rename", "origin", "hub");
  run(reader, "uninstall");
  expect(reader.git("config", "--get-all", "remote.hub.fetch")).toBe("+refs/heads/*:refs/remotes/hub/*");
  expect(reader.git("config", "remote.hub.tagOpt")).toBe("--no-tags");
});

test("titles are withheld with their prompts, and forgotten with the turn that they quote", () => {
  const { remote, member } = team();
  const author = member();
  const { id } = addLevy(author);
  author.sandbox.configure({ commitBlock: false });
  run(author, "sync", "--conversations");
  expect(everShared(remote)).not.toMatch(/xyzzyq|Quebec|do 1|compounded/);

  expect(everHeld(author)).toContain("xyzzyq");
  expect(author.json("forget", id, "--prompt", "1").notes).toBe(1);
  expect(everHeld(author)).not.toMatch(/xyzzyq|Quebec/);
  expect(author.json("why", "levy.js:1").ai.prompt).toBe("do 1");
});

test("shared conversations answer a teammate's why, show and search, and never become theirs", () => {
  const { remote, member } = team();
  const [author, reader] = [member(), member()];
  const { id } = addLevy(author);
  author.write({ ".talk/config.json": '{"syncConversations": true}' }).git("add", "-f", ".talk/config.json");
  run(author, "sync");
  expect(everShared(remote)).not.toContain("compounded");
  expect(run(author, "sync", "--conversations", "--dry-run")).toContain("reply: The levy is compounded");
  expect(everShared(remote)).not.toContain("compounded");
  expect(run(author, "sync", "--conversations")).toMatch(/request: The checkout[\s\S]*Shared 1 turn\./);
  expect(everShared(remote)).not.toMatch(/RSUs|plugh|cat rates|Zq8Xv3|whole dollars/);
  expect(run(author, "sync", "--conversations")).toContain("nothing new to share");

  reader.git("pull", "-q");
  expect(reader.json("why", "levy.js:2")).toMatchObject({
    ai: { intent: { request: REQUEST, proposal: expect.stringContaining("xyzzyq") } },
    explanation: expect.stringContaining("compounded"),
    read_on: expect.arrayContaining([`convtrack show ${id} --turn 2`]),
  });
  expect(run(reader, "show", id, "--turn", "2")).toMatch(/Quebec[\s\S]*compounded[\s\S]*Levy/);
  expect(reader.json("show", id.slice(0, 8))).toMatchObject({ shared_by: "origin", turns: [{ number: 2 }] });
  expect(reader.convtrack("show", id, "--turn", "3").stderr).toContain("was not shared");
  expect(reader.json("search", "compounded", "Quebec").results).toMatchObject([
    { session_id: id, shared_by: "origin" },
  ]);
  expect(reader.json("stats").total).toMatchObject({ sessions: 0, prompts: 0 });

  const mirror = new Sandbox().folder("mirror.git");
  mirror.git("init", "-q", "--bare");
  reader.git("remote", "add", "mirror", mirror.path);
  reader.git("push", "-q", "mirror", "main");
  run(reader, "sync", "mirror", "--conversations");
  expect(everShared(mirror)).not.toContain("compounded");
});

test.each([
  ["a session", (id) => [["forget", id, "--shared"]], null],
  ["a session that was forgotten before", (id) => [["forget", id], ["sync"], ["forget", id, "--shared"]], null],
  ["a quoted prompt", (id) => [["forget", id, "--prompt", "1", "--shared"]], "do 1"],
])("forget --shared takes back %s, and no teammate's sync returns it", (_, commands, prompt) => {
  const { remote, member } = team();
  const [author, reader] = [member(), member()];
  const { id } = addLevy(author);
  run(author, "sync", "--conversations");
  reader.git("pull", "-q");
  expect(run(reader, "why", "levy.js:1")).toContain("xyzzyq");
  // The copy's note is made from the reader's own copy of the first.
  reader.git("checkout", "-qb", "copy", "HEAD~");
  reader.git("cherry-pick", "-x", "main");
  reader.flush().git("push", "-q", "origin", "copy");
  const branches = remote.git("for-each-ref", "refs/heads");

  for (const command of commands(id)) run(author, ...command);
  for (const repo of [reader, author]) run(repo, "sync", "--conversations");
  for (const text of [everShared(remote), everHeld(reader), everHeld(author)])
    expect(text).not.toMatch(/xyzzyq|Quebec/);
  expect(remote.git("for-each-ref", "refs/heads")).toBe(branches);
  expect(reader.json("why", "levy.js:1").ai).toMatchObject({ session_id: id, prompt });
  expect(reader.json("search", "Quebec").results).toEqual([]);
});

test("forget --shared keeps what a teammate shares meanwhile, and forgets nothing if the remote refuses", () => {
  const { remote, member } = team();
  const [author, other] = [member(), member()];
  const { id } = addLevy(author);
  run(author, "sync");
  other.git("pull", "-q");
  new ClaudeSession(other).prompt("Add a duty on imports").write("duty.js", code("duty")).stop();
  other.flush().commit("Duty");
  other.flush().git("push", "-q");
  const hook = (script) => {
    remote.write({ "hooks/pre-receive": `#!/bin/sh\n${script}\n` });
    chmodSync(remote.file("hooks/pre-receive"), 0o755);
  };
  hook("echo 'No rewriting'; exit 1");
  expect(author.convtrack("forget", id, "--shared")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("No rewriting"),
  });
  hook(`rm "$0"; env -i HOME=${other.sandbox.home} PATH="$PATH" ${binary} -C ${other.path} sync`);
  expect(author.json("forget", id, "--shared")).toMatchObject({ prompts: 3, remaining: { shared_notes: [] } });
  expect(everShared(remote)).toContain("Add a duty on imports");
  expect(everShared(remote)).not.toContain("xyzzyq");
});

test("a damaged conversation, or a notes ref that is no commit, does no harm", () => {
  const { remote, member } = team();
  const [author, reader] = [member(), member()];
  const { id } = addLevy(author);
  run(author, "sync", "--conversations");
  const editor = new Sandbox().repo("notes", null);
  editor.git("pull", "-q", remote.path, NOTES);
  const path = editor.git("ls-files", "conversations");
  const file = JSON.parse(editor.read(path));
  Object.assign(file.turns[0], {
    reply: "\x1b]0;title\x07Fine\u202e",
    intents: [null, { title: 1 }],
    commits: ["--all"],
  });
  file.turns.push(null, { at: "never" });
  editor
    .write({ [path]: JSON.stringify(file), "conversations/a.json": "[", "withdrawn.json": '{"turns":7}' })
    .commit("Edit");
  editor.git("push", "-q", remote.path, `HEAD:${NOTES}`);
  reader.git("pull", "-q");
  expect(reader.json("show", id).turns).toMatchObject([{ reply: "Fine", commits: [] }]);

  remote.git("update-ref", NOTES, remote.git("rev-parse", "main:levy.js"));
  author.git("fetch", "-q");
  expect(author.json("why", "levy.js:1").ai.prompt).toBe("do 1");
  expect(author.json("search", "Quebec").results).toHaveLength(1);
});

test("the author's next sync takes back what convtrack 0.1 shares again, and a teammate's forces nothing", () => {
  const { remote, member } = team();
  const [author, reader] = [member(), member()];
  const { id } = addLevy(author);
  run(author, "sync");
  const note = remote.git("notes", "--ref", NOTES, "show", "main");
  run(author, "forget", id, "--shared");
  // As 0.1 does after a rebase: its copy of the note goes on the new commit.
  const copy = remote.git("commit-tree", "-p", "main~", "-m", "Rebased", "main^{tree}");
  remote.git("notes", "--ref", NOTES, "add", "-m", note, copy);
  const republished = remote.git("rev-parse", NOTES);

  run(reader, "sync");
  run(author, "sync", "--fetch");
  expect(run(author, "sync", "--dry-run")).toContain("Would take back forgotten prompts");
  remote.write({ "hooks/pre-receive": "#!/bin/sh\nexit 1\n" });
  chmodSync(remote.file("hooks/pre-receive"), 0o755);
  expect(author.convtrack("sync")).toMatchObject({ status: 1, stderr: expect.stringContaining("has shared again") });
  expect(remote.git("rev-parse", NOTES)).toBe(republished);

  remote.write({ "hooks/pre-receive": null });
  expect(run(author, "sync")).toContain("Took back forgotten prompts that a teammate had shared again, in 1 note.");
  for (const text of [everShared(remote), everHeld(author)]) expect(text).not.toMatch(/xyzzyq|Quebec|do 1/);
  expect(remote.git("notes", "--ref", NOTES, "show", copy)).toContain(id);
  expect(run(author, "sync")).not.toContain("back");
});
