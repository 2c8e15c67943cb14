/** Titles on their way from a conversation into notes, and out of them in another clone. */
import { expect, test } from "bun:test";
import { ClaudeTranscript, code } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { installGitHooks } from "../support/git-hooks.ts";
import { Sandbox } from "../support/sandbox.ts";

const REQUEST = "Why are the totals on the checkout page wrong for some orders?";
const OFFER = `I found two faults:

1. Apply the sales tax of the buyer's region
2. Leave gratuities out of the taxable sum

Which should I fix?`;
const STEPS = ["Now I'll apply the regional sales tax.", "Next I'll leave gratuities out of the taxable sum."];

/** A session that is seen both by hooks and in its transcript. */
function conversation() {
  const repo = installGitHooks(new Sandbox().repo());
  const transcript = new ClaudeTranscript(repo.sandbox, repo.path);
  const session = new ClaudeSession(repo, { id: transcript.id });
  const say = (text) => transcript.prompt(text, session.prompt(text).promptId);
  const write = (path, content, step) => {
    if (step) transcript.reply(step);
    transcript.write(path, content);
    session.write(path, content, { tool_use_id: transcript.callId });
  };
  const append = (path, last, added, step) => {
    const input = { file_path: repo.file(path), old_string: last, new_string: last + added };
    transcript.reply(step).call("Edit", input).result();
    session.edit(path, last, last + added, { tool_use_id: transcript.callId });
  };
  const stop = (reply = "Done.") => {
    transcript.reply(reply);
    session.stop(reply);
    repo.flush();
  };
  return { repo, say, write, append, stop };
}

/** A request, an offer, and a go-ahead whose turn writes two things into one file. It is committed in mid-turn. */
function twoFixes({ withholdRequest = false } = {}) {
  const { repo, say, write, append, stop } = conversation();
  say(REQUEST);
  if (withholdRequest) write("probe.js", code("probe"));
  stop(OFFER);
  if (withholdRequest) repo.commit("Probe", { env: { TRACKER_COMMIT_BLOCK: "false" } });
  say("do 1 and 2");
  write("cart.js", code("regionSalesTax") + code("plain"), STEPS[0]);
  append("cart.js", "(plainTotal);\n}\n", code("gratuities"), STEPS[1]);
  repo.commit("Fix the totals");
  repo.flush();
  stop();
  return repo;
}

const noteOf = (repo) => JSON.parse(repo.git("notes", "--ref=convtrack", "show"));

/** The same repository, seen by someone whose store has none of it. */
function teammate(repo) {
  const other = new Sandbox().repo("clone", null);
  other.git("fetch", "-qu", repo.path, "refs/*:refs/*");
  other.git("reset", "-q", "--hard");
  return other;
}

const repo = twoFixes();

test("a commit made in mid-turn ends up with a range for each thing that the turn did", () => {
  expect(noteOf(repo).files[0].ranges).toMatchObject([
    { start: 1, end: 8, intent: { title: expect.stringContaining("sales tax") } },
    { start: 9, end: 12, intent: { title: expect.stringContaining("gratuities") } },
  ]);
  expect(repo.json("why", "cart.js:10").ai).toMatchObject({
    prompt: "do 1 and 2",
    intent: { request: REQUEST, proposal: expect.stringContaining("gratuities"), step: STEPS[1] },
  });
});

test("the story says whose words each part is", () => {
  const { stdout } = repo.convtrack("why", "cart.js:2");
  expect(stdout).toMatch(/^claude: .*sales tax/m);
  expect(stdout).toMatch(
    /^Asked +Why are.*\nAssistant proposed .*\nAnswered +do 1 and 2\nAssistant, writing +Now I'll/m,
  );
});

test("the report links to a go-ahead by its title", () => {
  for (const clone of [repo, teammate(repo)])
    expect(clone.json("report", "HEAD").turns.at(-1).intent).toEqual({
      title: expect.stringMatching(/^(Apply|Leave)/),
      source: "proposal",
    });
});

test("every command that why suggests works as printed", () => {
  const printed = ["cart.js:2", "cart.js", "HEAD"].map((target) => repo.convtrack("why", target).stdout).join("");
  const commands = new Set(printed.match(/(?<= {2})(convtrack|git) .*/g));
  const outputs = [...commands].map((command) => {
    const [program, ...words] = command.split(" ");
    return program === "git" ? repo.git(...words) : repo.convtrack(...words).stdout;
  });
  expect(outputs).toEqual([expect.stringContaining("do 1 and 2"), expect.stringContaining("Fix the totals")]);
});

test("a teammate sees the title and the request, also after rewriting the commit", () => {
  const other = teammate(repo);
  other.git("commit", "-q", "--amend", "-m", "Reworded");
  const titles = (clone) => clone.json("blame", "cart.js").lines.map(({ ai }) => ai.intent);
  expect(titles(other)).toEqual(titles(repo));
  expect(other.convtrack("why", "cart.js:10").stdout).toMatch(/claude: .*gratuities.*Asked +Why are.*Answered +do 1/s);
});

test("a note's title is checked when read, and the excerpt stands in for a bad one", () => {
  const other = teammate(repo);
  const note = noteOf(other);
  note.files[0].ranges[0].intent = { title: `Two\nrows\x1b[2J ${"x".repeat(500)}`, source: "step" };
  note.files[0].ranges[1].intent = { title: "Fine", source: "rumour" };
  other.git("notes", "--ref=convtrack", "add", "-f", "-m", JSON.stringify(note));
  const { lines } = other.json("blame", "cart.js");
  expect(lines[0].ai.intent.title).toMatch(/^Two rows x{88}\.\.\.$/);
  expect(lines[9].ai.intent).toEqual({ title: "do 1 and 2", source: "prompt" });
});

test("a note has no title that a withheld turn supplied, nor that turn's request", () => {
  const own = twoFixes({ withholdRequest: true });
  const { prompts, files } = noteOf(own);
  expect(prompts[0].request).toBeUndefined();
  expect(files[0].ranges.filter(({ intent }) => ["proposal", "request"].includes(intent?.source))).toEqual([]);
  expect(own.json("why", "cart.js:2").ai.intent.request).toBe(REQUEST);
});

test("a title is masked, and no start of a secret survives where it is cut", () => {
  const secret = "q8Zr4Lm2Xv9Kp3Wn7Tb5Yc1Hd6Jf0Gs";
  const { repo, say, write, stop } = conversation();
  for (const [index, before] of ["Sign the orders with", `Sign ${"the orders and ".repeat(5)}refunds with`].entries()) {
    say(`${before} ${secret} from now on`);
    write(`sign${index}.js`, code(`sign${index}`));
    stop();
  }
  repo.commit("Sign");
  const note = repo.flush().git("notes", "--ref=convtrack", "show");
  expect(note.match(/"title":"Sign the orders/g)).toHaveLength(2);
  expect(note).not.toContain(secret.slice(0, 3));
});
