/** The real assistants that work out their own cost, from lists of their own. */
import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { CLINE, PI } from "./plugin-assistants.ts";
import { OPENCODES } from "./real-opencode.ts";

setDefaultTimeout(300_000);

const filesIn = (home, glob) =>
  [...new Bun.Glob(glob).scanSync({ cwd: home.path, dot: true })].map((name) => home.read(name));

const ownCosts = {
  pi: (home) =>
    filesIn(home, ".pi/agent/sessions/**/*.jsonl")
      .flatMap((text) => Bun.JSONL.parse(text))
      .map(({ message }) => message?.usage?.cost.total),
  cline: (home) =>
    filesIn(home, ".cline/data/sessions/**/*.messages.json")
      .flatMap((text) => JSON.parse(text).messages)
      .map(({ metrics }) => metrics?.cost),
  opencode(home) {
    using database = new Database(home.file(".local/share/opencode/opencode.db"));
    return database.query("SELECT cost FROM session").values().flat();
  },
};

/** Their lists have dropped the model that the other tests name. */
const withListedModel = (who) => ({ ...who, args: (turn) => [...who.args(turn), "--model", "claude-sonnet-4-6"] });

test.each([withListedModel(PI), withListedModel(CLINE), OPENCODES.opencode1])(
  "the cost is what $name says it is",
  async (who) => {
    const sandbox = new Sandbox();
    const repo = sandbox.repo();
    await driveAssistant(who, repo, { prompt: "Read the readme", steps: [{ read: "README.md" }], thinkMs: 0 });
    repo.json("import");
    const theirs = ownCosts[who.name](sandbox.folder(sandbox.home)).reduce((sum, cost) => sum + (cost ?? 0), 0);
    expect(theirs).toBeGreaterThan(0);
    expect(repo.json("stats").total.cost_usd).toBeCloseTo(theirs, 9);
  },
);
