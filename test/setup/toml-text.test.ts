import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { withoutTable, withTable } from "../../src/setup/toml-text.ts";

const AT = ["mcp_servers", "convtrack"];
const SERVER = { command: "/bin/convtrack", args: ["mcp"] };

test.each([
  '[mcp_servers.convtrack] # mine\ncommand = "old"\nenabled = false',
  '[ "mcp_servers" . \'convtrack\' ]\r\n  command="old"\r\n  enabled = false\r\n',
  '[mcp_servers.convtrack]\nenabled = false\n\n# Why\nargs = [\n  "a]", # b]\n]\ncommand = "old"\n',
  '[mcp_servers]\nconvtrack.command = "old"\nconvtrack.args = []\nconvtrack.enabled = false\n',
])("an entry written as %j is brought up to date, keeps its other keys, and goes whole", (text) => {
  const updated = withTable(text, AT, SERVER);
  expect(Bun.TOML.parse(updated).mcp_servers).toEqual({ convtrack: { ...SERVER, enabled: false } });
  expect(Bun.TOML.parse(withoutTable(updated, AT)).mcp_servers ?? {}).toEqual({});
});

test("an inline entry is left if it is right, and named if it is not", () => {
  const text = '[mcp_servers]\nconvtrack = { command = "/bin/convtrack", args = ["mcp"] }\n';
  expect(withTable(text, AT, SERVER)).toBe(text);
  expect(() => withTable(text, AT, { command: "new" })).toThrow("[mcp_servers.<name>] table");
  expect(withoutTable(text, AT)).toBe("[mcp_servers]\n");
});

test("whatever looks like our table inside a string, a list or a comment is not touched", () => {
  const value = fc.constantFrom(
    '"""\n[mcp_servers.convtrack]\ncommand = \\""" [\n"""',
    "'''\n[mcp_servers.convtrack]\\'''",
    '[\n["mcp_servers"],\n# [mcp_servers.convtrack]\n]',
    '{ a = "}", b = [1] } # it\'s [',
    '"\\"[#"',
  );
  const header = fc.constantFrom("", "\n", "[mcp_servers.convtrack#]\n", '["mcp_servers.convtrack#"]\n', "[[list]]\n");
  fc.assert(
    fc.property(fc.array(fc.tuple(header, value)), fc.constantFrom("\n", "\r\n"), (entries, newline) => {
      const lines = entries.map(([head, each], index) => `${head.replace("#", index)}key${index} = ${each}\n`);
      const text = lines.join("").replaceAll("\n", newline);
      const added = withTable(text, AT, SERVER);
      expect(Bun.TOML.parse(added).mcp_servers.convtrack).toEqual(SERVER);
      expect(withoutTable(added, AT)).toBe(text);
    }),
    { seed: 1 },
  );
});
