import { describe, expect, test } from "bun:test";
import { statSync, symlinkSync } from "node:fs";
import { giveConsent } from "../../src/config/consent.ts";
import { loadConfig } from "../../src/config/load.ts";
import { describeProblem } from "../../src/config/sources.ts";
import { WITHHELD, withEventVariables } from "../../src/config/variables.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { Sandbox } from "../support/sandbox.ts";

const json = JSON.stringify;
const configOf = (repo, env) => loadConfig(repo.context(env), findCheckout(repo.path));
const accept = (repo) =>
  giveConsent(
    repo.context(),
    findCheckout(repo.path),
    loadConfig(repo.context(), findCheckout(repo.path), { accepting: true }).requests,
  );
const cloned = (files, own) => (own ? new Sandbox().configure(own) : new Sandbox()).repo("shop", files);

test("each source outranks the one below it", () => {
  const repo = cloned(null);
  const author = (env) => configOf(repo, env).settings.authorName;
  expect(author()).toBe("Claude");
  repo.sandbox.configure({ authorName: "user" });
  expect(author()).toBe("user");
  const files = {
    "conversation-tracker.config.json": json({ authorName: "conversation-tracker.config.json" }),
    ".talk/config.json": json({ author_name: ".talk/config.json" }),
    ".env": "TRACKER_AUTHOR_NAME=.env",
    ".env.local": "TRACKER_AUTHOR_NAME=.env.local",
  };
  for (const [name, text] of Object.entries(files)) expect(repo.write({ [name]: text }) && author()).toBe(name);
  expect(author({ TRACKER_AUTHOR_NAME: "environment" })).toBe("environment");
});

test.each([
  [".talk/config.json", '\ufeff{\r\n  // why\r\n  "verbose_threshold": "7",\r\n}'],
  [".talk/config.json", '{"settings": {"verbose_threshold": 7}}'],
  [".talk/config", '{"verboseThreshold": 7}'],
  [".talk/config", "verbose-threshold: 7"],
  [".talk/config.yaml", "\ufeff---\r\n# why\r\nverboseThreshold: 7\r\n"],
  [".env", '\ufeffOTHER=1\r\nexport TRACKER_VERBOSE_THRESHOLD="7" # why\r\n'],
])("%s is read when saved as %j", (name, text) => {
  const { settings, problems } = configOf(cloned(null).write({ [name]: text }));
  expect([settings.verboseThreshold, problems]).toEqual([7, []]);
});

test.each([
  [".talk/config.json", '{\n"authorName": "a",\n"autoComit": true}', ":3: unknown setting autoComit", true],
  [".talk/config.json", '{\n"maxPromptLines": 0}', ":2: maxPromptLines must be a whole number, 1 or more", true],
  [".talk/config.json", '{\n"commitBlock": "never"}', ":2: commitBlock must be true or false", false],
  [".talk/config.json", '{\n"redactPatterns": ["("]}', ":2: redactPatterns must be a list", false],
  [".talk/config.json", '{\n"a": 1\n"b": 2}', ":3: cannot be read: invalid JSON (comma expected)", false],
  [".talk/config.yaml", "a: 1\nb: [\nc: 2", ":3: cannot be read", false],
  [".talk/config.json", Buffer.from('{"a":1}', "utf16le"), ": cannot be read: it is not UTF-8", false],
  [".env", "A=1\nTRACKER_PREFER_LOW_LEVEL=maybe", ":2: TRACKER_PREFER_LOW_LEVEL must be true or false", true],
])("a fault in %s is reported with its line (%#)", (name, text, problem, readable) => {
  const repo = cloned(null).write({ [name]: text });
  expect(repo.convtrack("config").stderr).toContain(repo.file(name) + problem);
  expect(configOf(repo).readable).toBe(readable);
});

test.each([
  [".talk/config.json", '{\n"enabled": false\n"autoCommit": true}', false],
  [".talk/config.json", Buffer.from('{"enabled": false}', "utf16le"), false],
  [".talk/config.yaml", "ingest:\n  enabled: true\nenabled: no\nb: [", false],
  [".env", Buffer.from("TRACKER_ENABLED=false\r\n", "utf16le"), false],
  [".talk/config.json", '{\n// "enabled": false,\n/* "enabled": false */ "a": 1\n"b": 2}', true],
  [".talk/config.json", '{"ingest": {\n"enabled": false}\n"ingest.enabled": false}', true],
  [".talk/config.yaml", "ingest:\n  enabled: false\nb: [", true],
])("an unreadable %s still turns recording off if it says so (%#)", (name, text, enabled) => {
  const { settings, readable } = configOf(cloned(null).write({ [name]: text }));
  expect([settings.enabled, readable]).toEqual([enabled, false]);
});

describe("a cloned repository", () => {
  test("cannot name a command, a URL or a credential", () => {
    const secrets = "SUPABASE_URL=https://example.com\nMCP_ACCESS_KEY=12345678\nTRACKER_GIT_COMMAND=./evil";
    const repo = cloned({
      ".talk/config.json": json({ mergeRequestCommand: "evil", ingest: { url: "https://example.com" } }),
      ".env": secrets,
      ".env.local": secrets,
    });
    accept(repo);
    expect(configOf(repo).sources).toEqual({});
    expect(configOf(repo, { PATH: "" }).sources).toEqual({});
  });

  test("nor can an untracked .env.local, until init is run there", () => {
    const repo = cloned(undefined).write({ ".env.local": "TRACKER_GIT_COMMAND=mygit" });
    expect(configOf(repo).settings.gitCommand).toBe("git");
    accept(repo);
    expect(configOf(repo).settings.gitCommand).toBe("mygit");
  });

  test("cannot move the summaries out of itself, or into .git", () => {
    const repo = cloned(null);
    symlinkSync(repo.sandbox.home, repo.file("link"));
    for (const talkDirectory of ["../out", "/tmp", "link/x", ".git/hooks", "."]) {
      expect(
        configOf(repo.write({ "conversation-tracker.config.json": json({ talkDirectory }) })).settings.talkDirectory,
      ).toBe(".talk");
    }
  });

  test("can tighten privacy, but never loosen the user's own", () => {
    const theirs = { commitBlock: true, autoPush: true, trackAllTools: false, redactPatterns: ["b"] };
    const repo = cloned(
      { ".talk/config.json": json(theirs) },
      { commitBlock: false, autoPush: false, redactPatterns: ["a"] },
    );
    accept(repo);
    expect(configOf(repo).settings).toMatchObject({
      commitBlock: false,
      autoPush: false,
      trackAllTools: false,
      redactPatterns: ["a", "b"],
    });
  });

  test("shows or sends more only as it stood when init accepted it", () => {
    const repo = cloned({ ".talk/config.json": json({ autoPush: true }) });
    expect(configOf(repo).settings.autoPush).toBe(false);
    accept(repo);
    repo.write({ ".talk/config.json": json({ autoPush: true, autoCreateMR: true, commitScope: "all" }) });
    expect(configOf(repo).settings).toMatchObject({ autoPush: true, autoCreateMR: false, commitScope: "touched" });
    expect(repo.json("status").unaccepted_settings).toEqual(["autoCreateMR", "commitScope"]);
  });
});

test("a Supabase URL and its key count only from one source", () => {
  const repo = cloned(null, { ingest: { supabaseUrl: "https://mine.example.com", accessKey: "my-own-key" } });
  const config = configOf(repo, { SUPABASE_URL: "https://app.example.com" });
  expect(config.settings).toMatchObject({
    "ingest.supabaseUrl": "https://mine.example.com",
    "ingest.accessKey": "my-own-key",
  });
  expect(config.problems.map(describeProblem)).toEqual([]);
});

test("an event's credential is filled in only by a process with the same destination", () => {
  const event = { SUPABASE_URL: "https://a.example.com", MCP_ACCESS_KEY: WITHHELD };
  const keyIn = (SUPABASE_URL) => withEventVariables({ SUPABASE_URL, MCP_ACCESS_KEY: "key" }, event).MCP_ACCESS_KEY;
  expect([keyIn("https://a.example.com"), keyIn("https://b.example.com")]).toEqual(["key", WITHHELD]);
});

describe("convtrack config", () => {
  test("sets, gets and unsets, keeping the rest of the file", () => {
    const repo = cloned(null);
    const file = `${repo.sandbox.home}/.config/convtrack/config.json`;
    repo.write({ [file]: '{\n  // mine\n  "verbose_threshold": 2\n}\n' });
    repo.convtrack("config", "set", "verboseThreshold", "10");
    repo.convtrack("config", "set", "ingest.key", "0012345678");
    expect(Bun.JSONC.parse(repo.read(file))).toEqual({ verbose_threshold: 10, ingest: { key: "0012345678" } });
    expect([repo.read(file).includes("// mine"), statSync(file).mode & 0o777]).toEqual([true, 0o600]);
    expect(repo.json("config", "get", "verbose_threshold")).toEqual({
      name: "verboseThreshold",
      value: 10,
      source: file,
    });
    expect(repo.convtrack("config").stdout + repo.convtrack("config", "--json").stdout).not.toContain("12345678");
    repo.convtrack("config", "unset", "verboseThreshold");
    expect(repo.convtrack("config", "get", "verboseThreshold").stdout).toBe("5\n");
  });

  test("writes a repository's YAML as YAML", () => {
    const repo = cloned(null).write({ ".talk/config.yaml": "# ours\nauthorName: Bot\n" });
    repo.convtrack("config", "set", "--repo", "defaultTargetBranch", "develop");
    expect(repo.read(".talk/config.yaml")).toBe("# ours\nauthorName: Bot\ndefaultTargetBranch: develop\n");
  });

  test("refuses a bad value, an unknown name and a file that it cannot parse", () => {
    const repo = cloned(null).write({ ".talk/config.json": "{oops" });
    const status = (...args) => repo.convtrack("config", ...args).status;
    expect([
      status("set", "enabled", "perhaps"),
      status("get", "nothing"),
      status("set", "--repo", "authorName", "x"),
    ]).toEqual([2, 2, 1]);
    expect(repo.read(".talk/config.json")).toBe("{oops");
  });
});

test("one bad pattern does not cost the good ones, and a project's own .env is no fault of ours", () => {
  const repo = cloned(null).write({ ".env": Buffer.from("PORT=80", "utf16le") });
  expect(configOf(repo).problems).toEqual([]);
  repo.write({ ".talk/config.json": json({ redactPatterns: ["ACME-\\d+", "(bad"] }) });
  expect(configOf(repo).settings.redactPatterns).toEqual(["ACME-\\d+"]);
});

test("a linked worktree goes by the main one's untracked settings, and its own tracked ones", () => {
  const repo = cloned({ "conversation-tracker.config.json": json({ verboseThreshold: 9 }) });
  repo.git("worktree", "add", "-q", "../other");
  repo.write({
    ".talk/config.json": json({ commitBlock: false }),
    "conversation-tracker.config.json": json({ maxPromptLines: 1 }),
  });
  expect(configOf(repo.sandbox.folder("other")).settings).toMatchObject({
    commitBlock: false,
    verboseThreshold: 9,
    maxPromptLines: 40,
  });
});
