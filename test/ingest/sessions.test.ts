import { afterEach, describe, expect, test } from "bun:test";
import { TOKENS } from "../redact/samples.ts";
import { Brain, Conversation, KEY, setUp, stopBrains, until } from "./brain.ts";

afterEach(stopBrains);

test("a session goes when it ends and not before, as a dry run said it would", async () => {
  const { brain, session, flush, run, log } = setUp();
  session.turn("Add a cart", "Looking.", "Added.").chat(2);
  await flush();
  const { requests } = JSON.parse((await run("ingest", "--dry-run", "--json")).stdout);
  expect(brain.requests).toEqual([]);

  session.end();
  expect((await flush()).status).toBe(0);
  expect(brain.requests.map(({ body }) => body)).toEqual(requests);
  const [{ path, body }] = brain.requests;
  expect(path).toBe("/functions/v1/open-brain-rest/ingest");
  expect(body.text.replace(/(?<=Date: )\d.*Z/, "…")).toBe(
    "Claude Code Session Transcript\nProject: shop\nBranch: main\nDate: …\nTurns: 3\n---\n\n<thought_content>\n" +
      "[human]\nAdd a cart\n\n[assistant]\nLooking.\n\n[assistant]\nAdded.\n\n" +
      "[human]\nQuestion 1\n\n[assistant]\nAnswer to Question 1\n\n" +
      "[human]\nQuestion 2\n\n[assistant]\nAnswer to Question 2\n</thought_content>",
  );
  const import_key = `cc:${session.id}:${Bun.SHA256.hash(body.text, "hex").slice(0, 8)}`;
  expect(body).toMatchObject({
    source_label: "claude_code:shop",
    source_type: "claude_code_ambient",
    auto_execute: true,
    import_key,
    source_metadata: { import_key },
  });
  expect(log()).toContain(`session=${session.id} project=shop turns=3 disposition=captured:job_0`);
});

test("a session whose terminal was killed goes once it is idle, with no further command", async () => {
  const { brain, session, configure } = setUp();
  configure({ minUserTurns: 1 }, { idleMinutes: 0.02 });
  session.chat(1);
  await until(() => brain.text.includes("Answer to Question 1"));
  expect(brain.stored).toHaveLength(1);
});

test("a reopened session sends only what is new, even once its transcript is gone", async () => {
  const { brain, repo, session, flush } = setUp();
  session.chat().end();
  await flush();
  session.say("An afterthought.").chat(1, "Question").end();
  await flush();
  session.chat(1, "Last");
  repo.write({ [session.transcriptPath]: null });
  session.end();
  await flush();
  expect(brain.stored.slice(1).map((text) => text.split("<thought_content>\n")[1])).toEqual([
    "[assistant]\nAn afterthought.\n\n[human]\nQuestion 1\n\n[assistant]\nAnswer to Question 1\n</thought_content>",
    "[human]\nLast 1\n\n[assistant]\nAnswer to Last 1\n</thought_content>",
  ]);
});

test("with only an end hook, the transcript goes", async () => {
  const { brain, session, flush } = setUp();
  session.unhooked("One", "1").unhooked("Two", "2").unhooked("Three", "3").end();
  await flush();
  expect(brain.text).toContain("[human]\nThree\n\n[assistant]\n3");
});

describe("what was not recorded for this destination", () => {
  test("stays when ingest is turned on, and goes when it is named", async () => {
    const { brain, session, configure, flush, run } = setUp(null);
    session.chat(3, "Private").end();
    await flush();
    configure();
    session.chat(3, "Shared").end();
    await flush();
    expect(brain.text).toContain("Shared 3");
    expect(brain.text).not.toContain("Private");

    expect(await run("ingest", session.id.slice(0, 6))).toMatchObject({ status: 0, stderr: "Sent 1 part.\n" });
    expect(brain.stored[1]).toContain("Answer to Private 3");
    expect(brain.stored[1]).not.toContain("Shared");
    expect((await run("ingest", session.id)).stderr).toBe("There is nothing new to send.\n");
  });

  test("stays when the URL changes before the end", async () => {
    const { brain, session, configure, flush, run } = setUp();
    const other = new Brain();
    session.chat();
    await flush();
    configure({ supabaseUrl: other.url });
    session.end();
    await flush();
    expect((await run("ingest")).stderr).toContain("pointed elsewhere");
    expect([...brain.requests, ...other.requests]).toEqual([]);
  });

  test("includes turns that the hooks did not see, however they are worded", async () => {
    const { brain, session, flush } = setUp();
    session.unhooked("Question 1", "From before").chat().unhooked("Off the record", "Quite").end();
    await flush();
    expect(brain.text).toContain("Answer to Question 1");
    expect(brain.text).not.toMatch(/From before|Off the record/);
  });

  test("includes an old session that was only opened and closed", async () => {
    const { brain, session, flush } = setUp();
    session.fields = { timestamp: "2025-01-01T00:00:00Z" };
    session.unhooked("One", "1").unhooked("Two", "2").unhooked("Three", "3");
    session.send("SessionStart", { source: "resume" }).end();
    await flush();
    expect(brain.requests).toEqual([]);
  });
});

test("an imported session goes only when it is named", async () => {
  const { brain, session, flush, run } = setUp();
  session.unhooked("One", "1").unhooked("Two", "2").unhooked("Three", "3");
  await run("import");
  await flush();
  expect((await run("ingest")).stderr).toContain(`convtrack ingest ${session.id.slice(0, 8)}`);
  expect(brain.requests).toEqual([]);
  await run("ingest", session.id);
  expect(brain.text.match(/(?<=\[human\]\n).*/g)).toEqual(["One", "Two", "Three"]);
});

test("a forgotten prompt is not sent from the queue or the transcript, and the rest still is", async () => {
  const { brain, session, flush, run } = setUp();
  await brain.stop();
  session.chat(4).end();
  await flush();
  await run("forget", session.id, "--prompt", "2");
  brain.start();
  await run("ingest", "--retry");
  const expected = ["Question 1", "Question 3", "Question 4"].flatMap((text) => [text, text]);
  expect(brain.text.match(/Question \d/g)).toEqual(expected);
  await run("ingest", session.id);
  expect(brain.stored).toHaveLength(1);
});

test("a turn that was taken back is left out", async () => {
  const { brain, session, flush } = setUp();
  session.chat().prompt("Instead");
  session.note("user", "Instead", { parentUuid: session.lines[3].uuid }).say("Right.").end();
  await flush();
  expect(brain.text.match(/(?<=\[human\]\n).*/g)).toEqual(["Question 1", "Question 2", "Instead"]);
});

describe("settings", () => {
  test("a session goes to the destination of its own environment, whichever process has the key", async () => {
    const { brain, repo, run, sandbox } = setUp(null);
    const other = new Brain();
    new Conversation(repo, { env: brain.env }).chat().end();
    await run("flush", { env: other.env });
    await run("flush", { env: brain.env });
    expect([brain.stored.length, other.requests.length]).toEqual([1, 0]);
    expect(repo.exec(["grep", "-r", KEY, sandbox.data]).stdout).toBe("");
  });

  test("the URL and the key must come from one place", async () => {
    const { brain, repo, run } = setUp(null);
    repo.write({ ".env": `SUPABASE_URL=${brain.url}\n` });
    const env = { MCP_ACCESS_KEY: KEY };
    const session = new Conversation(repo, { env }).chat().end();
    await run("flush", { env });
    expect((await run("ingest", session.id, { env })).stderr).toMatch(/Ingest is off.*MCP_ACCESS_KEY in one place/s);
    expect(brain.requests).toEqual([]);
  });

  test("ingest.url is used as it is", async () => {
    const { brain, sandbox, session, flush } = setUp(null);
    sandbox.configure({ ingest: { url: `${brain.url}/my/ingest`, key: KEY } });
    session.chat().end();
    await flush();
    expect(brain.requests.map(({ path }) => path)).toEqual(["/my/ingest"]);
  });

  test("another repository that the session edited can turn it off", async () => {
    const { brain, sandbox, session, flush } = setUp();
    const other = sandbox.repo("vault", { ".talk/config.json": '{"ingest": {"enabled": false}}' });
    session.chat().write(other.file("notes.md"), "text\n").end();
    await flush();
    expect(brain.requests).toEqual([]);
  });
});

describe("skips", () => {
  test.each([
    ["too_short", (session) => session.chat(2).end(), { minUserTurns: 2 }],
    ["reason_clear", (session) => session.chat().end("clear"), { skipReasons: [] }],
    ["reason_resume", (session) => session.chat().end("resume"), { skipReasons: ["clear"] }],
    [
      "automated",
      (session) =>
        Object.assign(session, { fields: { entrypoint: "sdk-cli" } })
          .chat()
          .end(),
      { skipAutomated: false },
    ],
    [
      "restricted",
      (session) => session.chat(2).turn("Pay", "Use 4111 1111 1111 1111.").end(),
      { skipRestricted: false },
    ],
  ])("%s is logged, and a setting lifts it", async (code, play, settings) => {
    const { brain, session, configure, flush, run, log } = setUp();
    play(session);
    await flush();
    expect(log()).toContain(`disposition=skipped:${code}`);
    expect((await run("ingest", "--dry-run")).stdout).toContain("would not be sent");
    expect((await run("ingest", session.id)).status).toBe(1);
    expect(brain.requests).toEqual([]);
    configure(settings);
    await run("ingest");
    expect(brain.stored).toHaveLength(1);
  });

  test("a secret keeps a session back even with --force, and is masked if it is let through", async () => {
    const { brain, session, configure, flush, run } = setUp({ endpoint: "smart-ingest" });
    session.turn(`Use ${TOKENS.GitHub} and password=hunter22`, `The key is ${KEY}.`).end();
    await flush();
    expect((await run("ingest", session.id, "--force")).stderr).toContain("restricted content (a secret)");
    configure({ endpoint: "smart-ingest", skipRestricted: false });
    await run("ingest", session.id, "--force");
    expect(brain.text).toContain("Use [REDACTED] and password [REDACTED]\n\n[assistant]\nThe key is [REDACTED].");
  });

  test("a patterns file that does not parse holds sessions until it is mended", async () => {
    const { brain, repo, session, flush, run, unsent } = setUp();
    repo.write({ ".talk/sensitivity-patterns.json": '{"restricted": [\n{"pattern": }' });
    session.chat().end();
    new Conversation(repo).chat(3, "Falcon").end();
    expect((await flush()).status).toBe(1);
    expect((await unsent())[0]).toMatchObject({
      state: "held",
      error: expect.stringContaining("sensitivity-patterns.json:2"),
    });
    expect(brain.requests).toEqual([]);

    const restricted = [{ pattern: "\\bfalcon\\b", flags: "i", label: "codename" }];
    repo.write({
      ".talk/sensitivity-patterns.json": JSON.stringify({
        restricted,
        personal: [{ pattern: "Answer", label: "advice" }],
      }),
    });
    expect((await run("ingest", "--retry")).status).toBe(0);
    expect(brain.requests.map(({ body }) => body.source_metadata)).toMatchObject([
      { session_id: session.id, sensitivity_labels: ["advice"] },
    ]);
  });
});

test("the main work tree's untracked patterns cover a linked one", async () => {
  const { brain, sandbox, repo, flush, log } = setUp();
  repo.write({ ".talk/sensitivity-patterns.json": JSON.stringify({ restricted: [{ pattern: "Falcon" }] }) });
  repo.git("worktree", "add", "-q", "../linked");
  new Conversation(sandbox.folder("linked")).chat(3, "Falcon").end();
  await flush();
  expect(brain.requests).toEqual([]);
  expect(log()).toContain("skipped:restricted");
});
