/** Only the prompts that belong to a change are published with it, wherever it goes. */
import { describe, expect, test } from "bun:test";
import { ClaudeSession } from "../support/claude-session.ts";
import { pendingIn, promptsOn, shop } from "../support/shop.ts";
import { branches, finish, summaryOf, shop as talkShop } from "../talk/shop.ts";

const REQUEST = "People can guess passwords for ever on the login page, what can we do about it?";
const OFFER = `Two things would help:

1. Lock an account after five failed logins, as @all asked in #12
2. Show a captcha on the login page

Which should I build?`;
const TAX = "what is the capital gains tax on my RSUs?";
const AUTH = "export function lockAccount(user) {\n  user.tax = 0;\n  return failedLogins(user) >= 5;\n}\n";
const GO_AHEAD = expect.stringMatching(/^do 1 → assistant: Lock an account after five failed logins/);

const agreed = (session) =>
  session
    .prompt(REQUEST)
    .stop(OFFER)
    .prompt(TAX)
    .stop("Sales of vested shares are taxed on the gain since they vested.")
    .prompt("do 1")
    .write("auth.ts", AUTH)
    .stop();

test("chat between a plan and its go-ahead reaches no block, summary, branch or pull request", () => {
  const repo = talkShop();
  repo.git("switch", "-qc", "login");
  const session = agreed(new ClaudeSession(repo));
  const [next, rest] = repo.convtrack("status").stdout.split("Not for the next commit");
  expect(next).toContain("will carry 2 prompts");
  expect(next).toContain("do 1 → assistant: Lock an account");
  expect(rest).toContain(TAX);

  finish(session);
  const [branch] = branches(repo);
  expect(promptsOn(repo, `${branch}^`)).toEqual([REQUEST, GO_AHEAD]);
  const published = [summaryOf(repo), repo.json("pr", "--dry-run", "--head", branch).body];
  repo.commit("Lock accounts");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([[REQUEST, GO_AHEAD], []]);
  published.push(repo.message(), repo.json("pr", "--dry-run").body);
  for (const text of published) {
    expect(text).toContain(REQUEST);
    expect(text).toMatch(/→ assistant: `?Lock an account/);
    expect(text).not.toMatch(/RSUs|captcha|@all|#12/);
  }
  expect(published.at(-1).match(/^\d+\. /gm)).toHaveLength(2);

  session.prompt("Translate the first line of the readme").edit("README.md", "One.", "Uno.").stop();
  repo.commit("Translate");
  expect(promptsOn(repo)).toEqual(["Translate the first line of the readme"]);
});

test("chat that is typed in mid-turn does not take the edits that follow", () => {
  const { repo, session } = shop();
  session.prompt("Lock an account after five failed logins").send("UserPromptSubmit", { prompt: TAX });
  session.write("auth.ts", AUTH).stop();
  repo.commit("Lock accounts");
  expect(promptsOn(repo)).toEqual(["Lock an account after five failed logins"]);
});

test("chat stays out even if its reply repeats the offer", () => {
  const { repo, session } = shop();
  session.prompt(REQUEST).stop("I would lock an account after five failed logins. Shall I go ahead?");
  session.prompt(TAX).stop("It is 15% of the gain. Shall I now lock an account after five failed logins?");
  session.prompt("yes").write("auth.ts", AUTH).stop();
  repo.commit("Lock accounts");
  expect(promptsOn(repo)).toEqual([REQUEST, expect.stringMatching(/^yes → assistant: .*ock an account/)]);
});

test("a request that was interrupted belongs with the words that steered it", () => {
  const { repo, session } = shop();
  session.prompt(REQUEST).tool("Read", { file_path: repo.file("notes.md") });
  session
    .prompt("no, not there")
    .write("auth.ts", AUTH)
    .stop("Added lockAccount, which counts a user's failed logins.");
  repo.commit("Lock accounts");
  expect(promptsOn(repo)).toEqual([REQUEST, expect.stringMatching(/^no, not there/)]);
});

test("commitScope all gives every prompt, in the summary too", () => {
  const repo = talkShop({ env: { TRACKER_COMMIT_SCOPE: "all" } });
  agreed(new ClaudeSession(repo));
  expect(summaryOf(repo.flush())).toContain(TAX);
  repo.commit("Lock accounts");
  expect(promptsOn(repo)).toEqual([REQUEST, TAX, GO_AHEAD]);
});

test("discussion belongs if it read the files or names their identifiers, and not for a plain word", () => {
  const { repo, session } = shop({ files: { "auth.ts": "export {};\n", "notes.md": "Notes\n" } });
  const read = (name) => ["Read", { file_path: repo.file(name) }];
  const tied = [
    "How does signing in work here?",
    "Is anything exported for signing in?",
    "Who should call lockAccount, do you think?",
    "Is auth.ts the right place for all this?",
  ];
  session.prompt(tied[0]).tool(...read("auth.ts"));
  session.stop().prompt(tied[1]).tool("Bash", { command: "sed -n 1,20p ./auth.ts" });
  session.stop().prompt(tied[2]).stop().prompt(tied[3]).stop();
  session.prompt("What do my notes say about the holidays?").tool(...read("notes.md"));
  session.stop().prompt(TAX).stop("It depends. Now back to lockAccount in auth.ts.");
  session.prompt("Lock an account after five failed logins").write("auth.ts", AUTH).stop();
  session.prompt("Commit this to auth.ts with a good message").tool("Bash", { command: "git diff auth.ts" });
  session.shell("git commit -qam Lock").stop();
  expect(promptsOn(repo)).toEqual([...tied, "Lock an account after five failed logins"]);
  expect(pendingIn(repo)).toEqual([]);
});

test("work that is committed in parts takes its own prompts to each", () => {
  const { repo, session } = shop();
  session.prompt("Why is config.ts so impatient with slow servers?").stop();
  session.prompt("Raise the timeout to a minute").edit("config.ts", "= 30", "= 60").stop();
  session.prompt("Lock an account after five failed logins").write("auth.ts", AUTH).stop();
  repo.git("add", "auth.ts");
  repo.git("commit", "-qm", "Lock");
  expect(promptsOn(repo)).toEqual(["Lock an account after five failed logins"]);
  repo.commit("Timeout");
  expect(promptsOn(repo)).toEqual([
    "Why is config.ts so impatient with slow servers?",
    "Raise the timeout to a minute",
  ]);
  expect(pendingIn(repo)).toEqual([]);
});

describe("a go-ahead's title", () => {
  test("is withheld with the request that it answers", () => {
    const { repo, session } = shop();
    session.prompt(REQUEST).edit("notes.md", "Notes", "Notes on logins").stop(OFFER);
    repo.commit("Notes", { env: { TRACKER_COMMIT_BLOCK: "false" } });
    session.prompt("do 1").write("auth.ts", AUTH).stop();
    repo.commit("Lock");
    expect(promptsOn(repo)).toEqual(["do 1"]);
  });

  test("leaves a rewritten message with the turn that it quotes, and only with that", () => {
    const { repo, session } = shop();
    agreed(session);
    repo.commit("Lock");
    repo.json("forget", session.id, "--prompt", "2");
    repo.git("commit", "--amend", "--no-edit");
    expect(promptsOn(repo)).toEqual([REQUEST, GO_AHEAD]);
    repo.json("forget", session.id, "--prompt", "1");
    repo.git("commit", "--amend", "--no-edit");
    expect(promptsOn(repo)).toEqual(["do 1"]);
  });
});
