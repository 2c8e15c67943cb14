import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { readText } from "../../src/system/files.ts";
import { ClaudeTranscript, code, commitAt, MARCH } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { begun, briefOf, REQUEST, shopWith } from "./support.ts";

const bullets = (shop) => shop.message().match(/(?<=^ {2}• ).*/gm);
const requestOf = (shop, path) => shop.json("why", `${path}:2`).ai.intent.request;

test("work in answer to a pasted brief is credited, and its commit has the request but no brief", () => {
  const shop = shopWith();
  const old = new ClaudeSession(shop).prompt("Recommend a quiet hotel in Lisbon").stop();
  begun(shop, { id: old.id });
  shop.commit("Lines");
  const next = new ClaudeSession(shop).prompt(briefOf(shop, old)).write("sums.ts", code("sums")).stop();
  expect(shop.convtrack("status").stdout).not.toContain("hand-off");
  shop.commit("Totals");
  expect(bullets(shop)).toEqual([REQUEST]);
  const { ai } = shop.flush().json("why", "sums.ts:2");
  expect(ai).toMatchObject({ session_id: next.id, intent: { title: REQUEST, source: "request", request: REQUEST } });
  expect(shop.json("stats").total).toMatchObject({ prompts: 2, ai_lines: 8 });
  for (const words of ["taking over", "brief"]) expect(shop.json("search", words).results).toEqual([]);
  expect(shop.json("sessions").sessions[0]).toMatchObject({ total_prompts: 0, first_prompt: null, title: REQUEST });
});

test("words beside a brief are a prompt, and a later go-ahead reaches the request over two hand-offs", () => {
  const shop = shopWith();
  const second = new ClaudeSession(shop).prompt(
    `${briefOf(shop, begun(shop))}\nKeep the sums in a module of their own`,
  );
  second.write("sums.ts", code("sums")).stop();
  shop.git("add", "sums.ts");
  shop.git("commit", "-qm", "Sums");
  expect(bullets(shop)).toEqual([REQUEST, "Keep the sums in a module of their own"]);
  expect(requestOf(shop.flush(), "sums.ts")).toBe(REQUEST);

  const other = shopWith();
  const idle = new ClaudeSession(other).prompt(briefOf(other, begun(other))).stop("Out of credit.");
  const brief = briefOf(other, idle);
  expect(brief).toContain(REQUEST);
  new ClaudeSession(other).prompt(brief).stop("Shall I go on?").prompt("yes").write("sums.ts", code("sums")).stop();
  other.commit("All");
  expect(requestOf(other.flush(), "sums.ts")).toBe(REQUEST);
});

test("of several requests, the work is put down to the one that it bears out", () => {
  const shop = shopWith();
  const later = "Write the refund total for an order, as the sum of its items";
  const old = begun(shop).prompt(later).stop("I am out of credit.");
  new ClaudeSession(shop).prompt(briefOf(shop, old)).write("refund.ts", code("refund")).stop();
  shop.git("add", "refund.ts");
  shop.git("commit", "-qm", "Refunds");
  expect(bullets(shop)).toEqual([later]);
});

test("import joins the sessions, and forgetting the old one leaves none of its words, even after another import", () => {
  const shop = new Sandbox().repo();
  const old = new ClaudeTranscript(shop.sandbox, shop.path, { at: MARCH });
  old.prompt(REQUEST).write("tax.ts", code("tax")).reply("The totals are left.");
  shop.json("import");
  const brief = briefOf(shop, old);
  const recap = "I will round the tax on each invoice line.";
  const answer = (it, prompt, name) => {
    it.prompt(prompt).reply(recap).write(`${name}.ts`, code(name)).reply(`${recap} Done.`);
    return it.append({ type: "ai-title", aiTitle: "Invoice rounding", sessionId: it.id });
  };
  const after = ({ at }) => new ClaudeTranscript(shop.sandbox, shop.path, { at });
  const next = answer(after(old), brief, "sums").prompt("Thanks a lot");
  shop.write({ "sums.ts": code("sums") });
  commitAt(shop, next.at + 60_000);
  shop.json("import");
  const third = answer(after(next), briefOf(shop, next), "tips");
  shop.json("import");
  expect(requestOf(shop, "sums.ts")).toBe(REQUEST);
  expect(shop.json("stats").total.prompts).toBe(2);
  const typed = shop.convtrack("read", next.id, "--user").stdout;
  expect(typed).toContain("Thanks a lot");
  expect(typed).not.toMatch(/hand-off|invoice/);
  expect(shop.json("search", "invoice").results).toHaveLength(3);

  expect(shop.convtrack("forget", old.id).status).toBe(0);
  next.prompt("One more thing");
  answer(after(third), brief, "fees");
  shop.json("import");
  const { data } = shop.flush().sandbox;
  for (const name of readdirSync(data).filter((each) => each.startsWith("store.db")))
    expect(readText(`${data}/${name}`)?.match(/.{0,40}invoic.{0,40}/gi) ?? []).toEqual([]);
  expect(shop.json("why", "sums.ts:2").ai).toMatchObject({ session_id: next.id, intent: { request: null } });
  expect(JSON.stringify(shop.json("blame", "sums.ts"))).not.toMatch(/invoice/i);
});

test("with its request forgotten, a commit gets no empty block", () => {
  const shop = shopWith();
  const old = begun(shop);
  const next = new ClaudeSession(shop).prompt(briefOf(shop, old)).write("sums.ts", code("sums")).stop();
  shop.convtrack("forget", old.id);
  shop.commit("Totals");
  expect(shop.message()).toBe("Totals");
  expect(shop.flush().json("why", "sums.ts:2").ai.session_id).toBe(next.id);
});
