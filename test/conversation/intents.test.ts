import { expect, test } from "bun:test";
import { phraseOf } from "../../src/conversation/titles/phrases.ts";
import { choicesIn } from "../../src/conversation/titles/prompts.ts";
import { intentsOf, RETRY } from "./titled.ts";

const CACHE =
  "export const priceCache = new Map();\nexport const cachedPrice = (product) => priceCache.get(product);\n";
const REQUEST = "Checkout is slow, and a payment fails when the gateway times out";
const OPTIONS = `There are three causes.

1. **Retry the payment with backoff** when the gateway times out
2. Move thumbnails to a queue
3. Cache each product's price

Which shall I do?`;

test.each([
  ["Retry a payment when the gateway times out", "Retry a payment when the gateway times out"],
  ["No test covers a payment retry at the gateway", "No test covers a payment retry at the gateway"],
  ["Add backoff", "Add backoff"],
  ["wait, retry the payment with backoff", "retry the payment with backoff"],
  ["ok, let's retry the payment with backoff", "retry the payment with backoff"],
  [
    `${"I was away all week and have lost the thread. ".repeat(3)}We must retry a payment at the gateway. Thanks!`,
    "We must retry a payment at the gateway.",
  ],
  ["支付网关超时的时候请自动重试三次", "支付网关超时的时候请自动重试三次"],
])("a prompt that makes sense is its own title: %s", (prompt, title) => {
  const intents = intentsOf((talk) =>
    talk.prompt(prompt).reply("I'll wrap the gateway's charge in a retry.").write("pay.ts", RETRY),
  );
  expect(intents["pay.ts"]).toMatchObject({ title, source: "prompt", isBare: false, request: null });
});

test.each(["yes", "好的", "ja, mach", "dale", "tamam", "sounds good, go ahead"])("%s takes the offer", (answer) => {
  const offer = "The gateway drops one call in fifty. Want me to retry the payment with backoff?";
  const intents = intentsOf((talk) => talk.prompt(REQUEST).reply(offer).prompt(answer).write("pay.ts", RETRY));
  expect(intents["pay.ts"]).toMatchObject({
    title: "retry the payment with backoff",
    source: "proposal",
    request: REQUEST,
    isBare: true,
    behind: [1],
    quoted: [2, 1],
  });
});

test("a choice takes those items, and each edit the one that it is about", () => {
  const intents = intentsOf((talk) =>
    talk.prompt(REQUEST).reply(OPTIONS).prompt("do 1 and 3").write("pay.ts", RETRY).write("price.ts", CACHE),
  );
  expect(intents["pay.ts"].title).toBe("Retry the payment with backoff when the gateway times out");
  expect(intents["price.ts"].title).toBe("Cache each product's price");
  expect(intents["price.ts"].proposal).not.toContain("thumbnails");
});

test("a go-ahead looks back past an unrelated turn, and quotes nothing of it", () => {
  const { "pay.ts": intent } = intentsOf((talk) => {
    talk.prompt(REQUEST).reply(OPTIONS).prompt("what is the capital gains tax on my RSUs?");
    talk.reply(
      "It depends on how long you hold them:\n\n1. Under a year, as income\n2. Longer, at 15%\n\nShall I estimate the payment?",
    );
    talk.prompt("ok, do 1").write("pay.ts", RETRY);
  });
  expect(intent).toMatchObject({ source: "proposal", request: REQUEST, behind: [1] });
  expect(JSON.stringify(intent)).not.toMatch(/RSU|income|estimate/);
});

test("with nothing that is about the edit, the bare prompt stays", () => {
  const intents = intentsOf((talk) =>
    talk
      .prompt("Is my rash serious?")
      .reply("Want me to list dermatologists nearby?")
      .prompt("yes")
      .write("pay.ts", RETRY),
  );
  expect(intents["pay.ts"]).toMatchObject({
    title: "yes",
    source: "prompt",
    request: null,
    proposal: null,
    behind: [],
  });
});

test.each([
  "fix the review comments",
  "/github-pr-review",
  "$ bun test\nerror: expected 3 calls, got 1\n  at pay.test.ts:12",
])("%j takes what the assistant said at each edit", (prompt) => {
  const intents = intentsOf((talk) => {
    talk
      .prompt(prompt)
      .reply("Good point. Now let me retry the payment when the gateway times out:")
      .write("pay.ts", RETRY);
    talk.reply("Next, cache the price of each product.").write("price.ts", CACHE);
  });
  expect(intents["pay.ts"]).toMatchObject({ title: "retry the payment when the gateway times out", source: "step" });
  expect(intents["price.ts"].title).toBe("cache the price of each product.");
});

test("a plan that opens a session gives its heading", () => {
  const plan = "# Plan: Retry payments that time out\n\nWrap the gateway's charge.";
  const opening = `Implement the following plan:\n\n${plan}\n\nIf you need specific details from before exiting plan mode, read the transcript.`;
  const intents = intentsOf((talk) => talk.prompt(opening).write("pay.ts", RETRY));
  expect(intents["pay.ts"]).toMatchObject({
    title: "Retry payments that time out",
    source: "plan",
    plan: { text: plan },
  });
});

test.each([
  ["let's try 2=", ["2"]],
  ["1-3, but not 2", ["1", "3"]],
  ["option b", ["B"]],
  ["yes, all 3", []],
  ["update to v6.0.1 and a newer lock", []],
])("%s picks %j", (prompt, labels) => {
  expect(choicesIn(prompt)).toEqual(labels);
});

test("the lines around an edit do not title it", () => {
  const intents = intentsOf((talk) => {
    talk.prompt(REQUEST).reply(OPTIONS).prompt("do 1 and 3");
    talk.call("Edit", { file_path: "all.ts", old_string: RETRY, new_string: RETRY + CACHE }).result();
  });
  expect(intents["all.ts"].title).toBe("Cache each product's price");
});

test("news is no go-ahead, and a request that was met is not behind later work", () => {
  const intents = intentsOf((talk) => {
    talk.prompt(REQUEST).write("first.ts", RETRY).reply("Done.").prompt("/review").reply(OPTIONS);
    talk.prompt("do 1").write("pay.ts", RETRY).reply("Done.");
    talk
      .prompt("Push the payment retry")
      .reply("Pushed the payment retry.")
      .prompt("the bot has spoken")
      .write("more.ts", RETRY);
  });
  expect(intents["pay.ts"]).toMatchObject({ source: "proposal", request: null });
  expect(intents["more.ts"]).toMatchObject({ proposal: null, request: null });
});

test.each([
  "Customers in Quebec complain every Friday, what could we do?",
  "A customer was charged 0.30000000000000004. Why?",
])("a request needs no word in common with the offer that it led to: %s", (request) => {
  const intents = intentsOf((talk) => talk.prompt(request).reply(OPTIONS).prompt("do 1").write("pay.ts", RETRY));
  expect(intents["pay.ts"].request).toBe(request);
});

test("an aside whose reply repeats the offer is not the request", () => {
  const offer = "Shall I retry the payment with backoff?";
  const intents = intentsOf((talk) => {
    talk.prompt("Customers in Quebec complain every Friday").reply(offer);
    talk.prompt("what is the capital gains tax on my RSUs?").reply(`Capital gains on RSUs are taxed at 15%. ${offer}`);
    talk.prompt("yes").write("pay.ts", RETRY);
  });
  expect(JSON.stringify(intents["pay.ts"])).not.toContain("RSU");
  expect(intents["pay.ts"].title).toBe("retry the payment with backoff");
});

test("a title from a later turn's commit quotes that turn", () => {
  const intents = intentsOf((talk) => {
    talk.prompt("/build").write("pay.ts", RETRY).prompt("commit this");
    talk.call("Bash", { command: 'git commit -am "Retry a payment after a gateway timeout"' }).result();
  });
  expect(intents["pay.ts"]).toMatchObject({ source: "step", quoted: [1, 2] });
});

test("earlier work on the same code does not make the request an aside", () => {
  const request = "Customers in Quebec complain every Friday";
  const intents = intentsOf((talk) => {
    talk.prompt("Add the gateway").write("gateway.ts", "export const gateway = {};\n");
    talk.reply("The payment gateway can now charge, with a timeout.");
    talk.prompt(request).reply("Shall I retry the payment with backoff?").prompt("yes").write("pay.ts", RETRY);
  });
  expect(intents["pay.ts"].request).toBe(request);
});

test("a verb that can also lead in stays where it is the point", () => {
  expect(phraseOf("Wait a second between retries").text).toBe("Wait a second between retries");
  expect(phraseOf("no wait retry the upload").text).toBe("retry the upload");
});
