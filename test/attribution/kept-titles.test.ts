import { expect, test } from "bun:test";
import { code } from "../history/claude-transcript.ts";
import { Workshop } from "./workshop.ts";

const NAMES = "tax levy duty toll tariff rebate coupon refund deposit".split(" ");

test("kept titles give way to another build and when more is learnt of a turn, and go when any prompt is deleted", async () => {
  const shop = new Workshop({ files: { "README.md": "# Shop\n" } });
  const { store } = shop.runtime;
  for (const [index, name] of NAMES.entries())
    shop.prompt(index ? `Add the ${name} total` : "ok", name).write(
      "fees.js",
      NAMES.slice(0, index + 1)
        .map(code)
        .join(""),
    );
  await shop.commit();
  const titles = async () => [...new Set((await shop.blame("fees.js")).map(({ ai }) => ai.intent.title))];
  const derived = await titles();
  expect(store.column("SELECT count(*) FROM kept_titles")).toEqual([NAMES.length]);
  expect(await titles()).toEqual(derived);

  store.run("UPDATE kept_titles SET titles = replace(titles, 'Add the', 'By an older rule')");
  expect(await titles()).not.toEqual(derived);
  shop.runtime.context.self = [import.meta.path];
  expect(await titles()).toEqual(derived);

  const plan = "Round the tax total of an order to cents";
  store.run("INSERT INTO remarks SELECT id, at + 1, 'plan', ?, NULL FROM prompts WHERE text = 'ok'", `# ${plan}`);
  expect(await titles()).toEqual([plan, ...derived.slice(1)]);
  store.run("DELETE FROM prompts WHERE text = 'ok'");
  expect(store.column("SELECT count(*) FROM kept_titles")).toEqual([0]);
});
