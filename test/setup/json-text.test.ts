import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { withoutPiece, withPiece } from "../../src/setup/pieces.ts";

const server = { type: "key", at: ["mcpServers", "convtrack"], value: { command: "/bin/convtrack" }, comments: true };
const command = "'/bin/convtrack' hook Stop --from claude 2>/dev/null || cat >/dev/null";
const handler = { type: "handler", at: ["hooks", "Stop"], value: { hooks: [{ command }] }, comments: true };

const filled = fc.dictionary(
  fc.string().filter((key) => key !== "__proto__"),
  fc.jsonValue({ maxDepth: 2 }),
  { minKeys: 1, maxKeys: 3 },
);
const settings = fc
  .tuple(
    filled,
    fc.record(
      { mcpServers: filled, hooks: fc.constantFrom({ Stop: [{ hooks: [{ command: "say" }] }] }, { Other: [] }) },
      { requiredKeys: [] },
    ),
  )
  .map(([others, ours]) => ({ ...ours, ...others }));

const STYLES = [
  (text) => text,
  (text) => `\uFEFF${text}\n`,
  (text) => text.replaceAll("\n", "\r\n"),
  (text) => text.replaceAll("\n", ' // a "note", {\n'),
  (text) => text.replace(/([^[{,])\n/g, "$1,\n"),
  (text) => `/* top */ ${text.replaceAll("\n", "\n/* , */")}`,
];

test("a piece goes into any settings file, and comes out leaving every byte as it was", () => {
  const files = fc.tuple(settings, fc.constantFrom("", "  ", "    ", "\t"), fc.constantFrom(...STYLES));
  fc.assert(
    fc.property(files, ([value, indent, style]) => {
      const text = style(JSON.stringify(value, null, indent));
      const parse = (json) => Bun.JSONC.parse(json.replace(/^\uFEFF/, ""));
      const added = withPiece(withPiece(text, server), handler);
      const old = parse(text);
      expect(parse(added)).toEqual({
        ...old,
        mcpServers: { ...old.mcpServers, convtrack: server.value },
        hooks: { ...old.hooks, Stop: [...(old.hooks?.Stop ?? []), handler.value] },
      });
      expect(withPiece(withPiece(added, server), handler)).toBe(added);
      expect(withoutPiece(withoutPiece(added, server), handler)).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("keys that the user added to our server are kept when its command changes", () => {
  const text = JSON.stringify({ mcpServers: { convtrack: { command: "/old", env: { A: "1" } } } });
  expect(JSON.parse(withPiece(text, server)).mcpServers.convtrack).toEqual({
    command: "/bin/convtrack",
    env: { A: "1" },
  });
});

test("of two keys with one name, the one that counts gets the hook", () => {
  const text = '{"hooks": {"Stop": []}, "hooks": {"Other": []}}';
  expect(JSON.parse(withPiece(text, handler)).hooks).toEqual({ Other: [], Stop: [handler.value] });
});
