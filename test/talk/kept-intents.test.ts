import { expect, test } from "bun:test";
import { Store } from "../../src/store/store.ts";
import { KeptIntents } from "../../src/talk/kept-intents.ts";
import { ClaudeTranscript, MARCH } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";

test("the intents that one build kept are derived again by another", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const talk = new ClaudeTranscript(sandbox, shop.path, { at: MARCH });
  for (const name of ["tax", "levy", "duty"])
    talk.prompt(`Add the ${name} total`).write(`${name}.js`, `${name}Total\n`);
  shop.json("import");
  using store = new Store(shop.context());
  const first = new KeptIntents(store, 1, "one");
  for (const id of [1, 2]) first.of(id);
  first.keep();
  store.run("UPDATE kept_intents SET intent = json_set(intent, '$.title', 'By an older rule')");

  expect(new KeptIntents(store, 1, "one").of(1).title).toBe("By an older rule");
  expect(new KeptIntents(store, 1, "two").of(1).title).toBe("Add the tax total");
});
