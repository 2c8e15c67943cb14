import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";

export const PLAN = `Build the pricing module. ${"It must keep every amount in cents. ".repeat(10)}That is all.`;
export const FILES = Array.from({ length: 8 }, (_, n) => `price/part${n}.js`);

/**
 * Imported history with a merge in it. The first session has the first turn and the last, and two that say "yes".
 * Another deletes a function and a file in between, and a commit that nobody recorded deletes one more.
 */
export function importedHistory() {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", null);
  const api = code("legacyTotal") + code("total");
  commitAt(repo.write({ "api.js": api, "old.js": code("old"), "older.js": code("older") }), MARCH - 9e8, "Start");
  repo.git("switch", "-qc", "pricing");
  const first = new ClaudeTranscript(sandbox, repo.path, { at: MARCH });
  const write = (path, text) => repo.write({ [path]: text }) && first.write(path, text);

  first.prompt(PLAN).reply("I'll lay out the parts.");
  for (const [n, path] of FILES.entries()) write(path, code(`part${n}`));
  first.call("Bash", { command: "make check" }).result().reply("Done. Shall I add the sales tax as well?");
  commitAt(repo, first.at + 1000, "Lay out pricing");
  first.prompt("yes");
  write("tax.js", code("tax")).reply("Done. Shall I add the shipping fee as well?");
  commitAt(repo, first.at + 1000, "Add tax");

  const second = new ClaudeTranscript(sandbox, repo.path, { at: first.at + 3_600_000 });
  second.prompt("What is for lunch in Zanzibar?").reply("Rice.").prompt("Remove the legacy total and its old file");
  const edit = { file_path: repo.file("api.js"), old_string: code("legacyTotal"), new_string: "" };
  second
    .call("Edit", edit)
    .result({ originalFile: api })
    .call("Bash", { command: "rm old.js" })
    .result()
    .reply("Gone.");
  repo.write({ "api.js": code("total") }).git("rm", "-q", "old.js");
  commitAt(repo, second.at + 1000, "Drop the legacy total");

  first.at = second.at + 3_600_000;
  first.prompt("yes");
  write("shipping.js", code("shipping")).reply("Done.");
  commitAt(repo, first.at + 1000, "Add shipping");
  repo.write({ "tax.js": code("tax") + code("duty") }).git("rm", "-q", "older.js");
  commitAt(repo, first.at + 9e8, "Add duty");
  repo.git("switch", "-q", "-");
  repo.git("merge", "-q", "--no-ff", "-m", "Merge pricing", "pricing");
  repo.json("import");
  return repo;
}
