import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { succeed } from "../setup/support.ts";
import { Sandbox } from "../support/sandbox.ts";

export const REQUEST = "Add a function that works out the tax of an order";
export const REFUSAL = "Never cache the tax rate, it changes at midnight";
export const PLAIN = "Add shipping and discount totals for an order";

export function refuse(transcript, name, input, words) {
  const content = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`;
  transcript.call(name, input);
  const block = { type: "tool_result", tool_use_id: transcript.callId, is_error: true, content };
  return transcript.record("user", { message: { role: "user", content: [block] } });
}

/** A repository with imported history. Lines 1-4 of tax.js have a refusal behind them, and the other eight only a request. */
export function taxShop({ assistant = "claude", request = REQUEST, refusal = REFUSAL, flags = [] } = {}) {
  const sandbox = new Sandbox();
  const repo = sandbox.repo("shop", null).write({ "README.md": "# Shop\n" });
  commitAt(repo, MARCH - 60_000);
  succeed(repo, "init", "--assistant", assistant, ...flags);
  const past = new ClaudeTranscript(sandbox, repo.path, { at: MARCH }).prompt(request);
  refuse(past, "Write", { file_path: repo.file("tax.js"), content: "const cache = {};\n" }, refusal);
  refuse(past, "Bash", { command: "make" }, "Run the quick tests and push the branch");
  past.write("tax.js", code("tax")).reply("Added.").prompt(PLAIN);
  const [old_string, new_string] = [code("tax"), code("tax") + code("shipping") + code("discount")];
  past.call("Edit", { file_path: repo.file("tax.js"), old_string, new_string }).result({ originalFile: old_string });
  past.reply("Added.").prompt("Add a function for the gift wrap fee").write("wrap.js", code("wrap")).reply("Added.");
  commitAt(repo.write({ "tax.js": new_string, "wrap.js": code("wrap") }), past.at + 60_000);
  repo.flush().json("import");
  return { sandbox, repo, past };
}
