import { lineLog } from "../../src/attribution/queries/line-log.ts";
import { addUsage } from "../../src/store/daily-totals.ts";
import { touchSession } from "../../src/store/sessions.ts";
import { rangeStats } from "../../src/usage/stats-range.ts";
import { text, Workshop } from "../attribution/workshop.ts";

/** Claude Sonnet 4 lists a million input tokens at $3. */
export const USD = 3;

export const body = (name, lines = 4) =>
  text(
    ...Array.from({ length: lines }, (_, index) => `export const ${name}Rate${index} = lookUp("${name}", ${index});`),
  );

/** A workshop whose turns spend tokens. */
export class PricedShop extends Workshop {
  constructor(options) {
    super({ files: { "README.md": "# Shop\n" }, now: Date.now() - 86_400_000, ...options });
  }

  /** A turn that spends some millions of tokens. */
  ask(words, millions, { key = "session-one", model = "claude-sonnet-4-0" } = {}) {
    const { store } = this.prompt(words, key).runtime;
    touchSession(store, { key, assistant: "claude", origin: this.origin, cwd: this.repo.path, at: this.now });
    const usage = { input: millions * 1e6, output: 0, cacheRead: 0, cacheWrite: 0 };
    if (millions) addUsage(store, this.turn.sessionId, this.now, model, usage, this.turn.promptId);
    return this;
  }

  async log(selection) {
    return (await lineLog(this.runtime, this.checkout, selection)).commits;
  }

  /** In millions of tokens, by subject. Commits with no cost are left out. */
  async costs(range) {
    const commits = (await this.log({ range })).filter(({ cost_usd }) => cost_usd !== null);
    return Object.fromEntries(commits.map(({ subject, cost_usd }) => [subject, cost_usd / USD]));
  }

  range(range = "HEAD") {
    return rangeStats(this.runtime, this.checkout, range);
  }

  dropKept() {
    for (const table of ["ledgers", "commit_prompts"]) this.runtime.store.run(`DELETE FROM ${table}`);
  }
}
