import { expect, test } from "bun:test";
import { SeenItems } from "../../src/import/seen-items.ts";
import { Store } from "../../src/store/store.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, MARCH, rows } from "./claude-transcript.ts";

test("a session of imported and live turns is not doubled when its items get other ids", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("Add tax");
  transcript.write("tax.ts", code("tax")).write("tax.ts", code("vat")).write("rates.ts", code("rates"));
  shop.json("import");
  new ClaudeSession(shop, { id: transcript.id }).prompt("Add fees").write("fees.ts", code("fees")).stop();
  shop.flush();
  {
    using store = new Store(shop.context());
    new SeenItems(store).release([transcript.id]);
    // The earlier parser missed this one.
    store.run("DELETE FROM edits WHERE path = 'rates.ts'");
  }

  shop.json("import");
  expect(rows(shop, "SELECT path FROM edits ORDER BY path")).toEqual(["fees.ts", "rates.ts", "tax.ts", "tax.ts"]);
  expect(rows(shop, "SELECT count(*) FROM calls")).toEqual([4]);
});
