import { expect, test } from "bun:test";
import { Intents } from "../../src/conversation/intents.ts";
import { phraseOf } from "../../src/conversation/titles/phrases.ts";
import { Store } from "../../src/store/store.ts";
import { ClaudeTranscript, MARCH } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";

const RETRY =
  "export function retryPayment(gateway) {\n  return withBackoff(() => gateway.charge(), { timeout: 30 });\n}\n";
const CACHE = "export const cachedPrice = (product) => priceCache.get(product);\n";

/** Imports a conversation, and gives the title of each file's edit. */
function titlesOf(play) {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  play(new ClaudeTranscript(sandbox, shop.path, { at: MARCH }));
  shop.json("import");
  using store = new Store(shop.context());
  const titles = {};
  for (const { path, prompt_id, at } of store.all("SELECT * FROM edits")) {
    titles[path] = new Intents(store).titleOf(prompt_id, at).title;
    expect(new Intents(store).of(prompt_id, at).title).toBe(titles[path]);
  }
  return titles;
}

const commit = (talk, subject) => talk.call("Bash", { command: `git commit -am "${subject}"` }).result();
const begin = (talk, content) => talk.call("TodoWrite", { todos: [{ content, status: "in_progress" }] }).result();

test("the assistant's commit outranks a sentence of a pasted review", () => {
  const review = `I went through the branch. Most of it is sound. Naming is fine.

Add a timeout to the gateway charge. That matters on Fridays. The docs are thin.`;
  const titles = titlesOf((talk) =>
    commit(talk.prompt(review).write("pay.ts", RETRY), "Retry a payment with backoff after a gateway timeout"),
  );
  expect(titles["pay.ts"]).toBe("Retry a payment with backoff after a gateway timeout");
});

test("each edit takes the commit that follows it, even with no word in common", () => {
  const titles = titlesOf((talk) => {
    commit(talk.prompt("weiter").write("pay.ts", RETRY), "Zahlung bei Zeitüberschreitung erneut versuchen");
    commit(talk.write("cost.ts", CACHE), "Preise im Speicher halten");
  });
  expect(titles).toEqual({
    "pay.ts": "Zahlung bei Zeitüberschreitung erneut versuchen",
    "cost.ts": "Preise im Speicher halten",
  });
});

test("a step that says no more than the path gives way to one that says why", () => {
  const titles = titlesOf((talk) => {
    talk.prompt("/fix").reply("I'll retry the charge when the gateway is down.").write("pay.ts", RETRY);
    talk.reply("Now let me add the payment tests.").write("payment.test.ts", `test("", () => {\n${RETRY}});\n`);
  });
  expect(titles["payment.test.ts"]).toBe("retry the charge when the gateway is down.");
});

test("a phrase that names other code is about that code", () => {
  const titles = titlesOf((talk) =>
    talk
      .prompt("/fix")
      .reply("Document the gateway timeout and backoff in usage.md. Then wrap the gateway charge in a retry.")
      .write("pay.ts", RETRY),
  );
  expect(titles["pay.ts"]).toBe("wrap the gateway charge in a retry.");
});

test("the heading of a long phase gives way to the step", () => {
  const titles = titlesOf((talk) => {
    begin(talk.prompt("/build"), "Phase 1: Gateway exports and boundaries");
    for (let index = 0; index < 11; index++) talk.write(`part${index}.ts`, "export {};\n");
    talk.reply("Now wrap the slow charge in a retry:").write("pay.ts", RETRY);
  });
  expect(titles["pay.ts"]).toBe("wrap the slow charge in a retry");
});

test("a step that led to other files does not title a later one", () => {
  const titles = titlesOf((talk) => {
    talk.prompt("/fix").reply("One moment.").write("notes.md", "x\n");
    talk.reply("Now cache the price that the gateway charges.").write("cost.ts", CACHE);
    talk.reply("Next:").write("pay.ts", RETRY);
  });
  expect(titles["pay.ts"]).toBe("/fix");
});

test("a bullet of the summary gives way to its opening", () => {
  const summary = "retryPayment nutzt jetzt Backoff am Gateway.\n\n- timeout am gateway charge erhöht";
  const titles = titlesOf((talk) => talk.prompt("/fix").write("pay.ts", RETRY).reply(summary));
  expect(titles["pay.ts"]).toBe("retryPayment nutzt jetzt Backoff am Gateway.");
});

test.each([
  ["Item 2: Cache the price", "Cache the price"],
  ["(Medium) A refund is paid twice", "A refund is paid twice"],
  ["yes, let's do this for refunds", "do this for refunds"],
  [
    `Keep the basket of a guest for one more week (e.g., "saved: yes", ${"and so on ".repeat(6)})`,
    "Keep the basket of a guest for one more week",
  ],
])("%s is quoted as %s", (line, text) => {
  expect(phraseOf(line).text).toBe(text);
});

test("a commit that a later turn makes titles the edits that it is about", () => {
  const titles = titlesOf((talk) => {
    talk.prompt("/build").write("pay.ts", RETRY).write("cost.ts", CACHE);
    commit(talk.prompt("commit this"), "fix(payment): retry after a gateway timeout");
  });
  expect(titles).toEqual({ "pay.ts": "fix(payment): retry after a gateway timeout", "cost.ts": "/build" });
});
