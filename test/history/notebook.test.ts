import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, commitAt, MARCH } from "./claude-transcript.ts";

const OLD = "import pandas as pd";
const NEW = "sales = pd.read_csv('sales_by_region.csv')\nsales.groupby('region').sum()";
const asLines = (source) => source.split(/(?<=\n)/);
const notebook = (...sources) =>
  JSON.stringify({ cells: sources.map((source, n) => ({ id: `c${n}`, source, outputs: [] })) }, null, 1);

test.each([
  ["as written", true, NEW],
  ["as written", false, NEW],
  ["after Jupyter saved it", true, asLines(NEW)],
  ["after Jupyter saved it", false, asLines(NEW)],
])("a new cell is credited %s (the result has the whole file: %p)", (_, hasFile, committed) => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const files = { original_file: notebook([OLD]), updated_file: notebook([OLD], NEW) };
  new ClaudeTranscript(sandbox, shop.path, { at: MARCH })
    .prompt("Load the sales")
    .call("NotebookEdit", { notebook_path: shop.file("a.ipynb"), cell_id: "c0", edit_mode: "insert", new_source: NEW })
    .result(hasFile ? files : {});
  commitAt(shop.write({ "a.ipynb": notebook([OLD], committed) }), MARCH + 600_000);
  shop.json("import");
  const { lines } = shop.json("blame", "a.ipynb");
  const credits = (word) => new Set(lines.filter(({ text }) => text.includes(word)).map(({ ai }) => Boolean(ai)));
  expect([credits("pandas"), credits("sales")]).toEqual([new Set([false]), new Set([true])]);
});
