import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { judge } from "./judge.ts";

const PATHS = `a.ts a.py a.go a.rs A.java A.cs a.rb a.sql a.proto a.graphql package.json Cargo.toml pom.xml build.gradle
  setup.py Gemfile go.mod requirements.txt yarn.lock .env a.yml Dockerfile`.split(/\s+/);

const PIECES =
  `export default function class interface type enum const def func fn pub impl for struct public static use mod
  import from module exports a B ( ) [ ] { } < > , ; : :: = => -> . ... @ # * ? | & " ' \` / // /* */ """ \\`.split(
    /\s+/,
  );

const source = fc
  .array(fc.constantFrom(...PIECES, "\n", "\n  "), { maxLength: 40, size: "max" })
  .map((pieces) => pieces.join(" "));

test("any text gets a level and a reason", () => {
  fc.assert(
    fc.property(fc.constantFrom(...PATHS), source, source, fc.boolean(), (path, before, after, partial) => {
      expect(judge(path, before, after, { partial }).reasons.length).toBeGreaterThan(0);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test.each(PATHS)("Windows line ends and a byte-order mark mean nothing in %s", (path) => {
  const text = "export const a = `\n`\nb = 1\n";
  expect(judge(path, text, `\ufeff${text.replaceAll("\n", "\r\n")}`).level).toBe("low");
});

test("reasons quote no value, and no name that could be a secret or markup", () => {
  const secret = ["Zq8", "x4Lm9Tb2", "Vw7Kd3Np"].join("");
  const cases = {
    ".env": `KEY=${secret}\nPEM="\n${secret}=\n"\n${secret}=\n${secret}`,
    "requirements.txt": `git+https://me:${secret}@example.com/a\n--index-url https://${secret}@example.com`,
    "package.json": `{"dependencies": {"a": "https://${secret}@example.com", "<img> @all\\n": "1"}}`,
    "config.yml": `token: ${secret}\ntokens: [${secret}]\n${secret}: admin`,
    "db/schema.sql": `CREATE TABLE a (b text DEFAULT '${secret}');`,
  };
  for (const [path, after] of Object.entries(cases)) {
    const { level, reasons } = judge(path, path.endsWith("json") ? "{}" : "\n", after);
    expect(level).toBe("high");
    expect(reasons.join()).not.toMatch(new RegExp(`${secret}|<img|example`, "i"));
  }
});

test("YAML aliases that multiply are not expanded", () => {
  const levels = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
  expect(judge("config.yml", `a0: &a0 [1]\n${levels}`, `a0: &a0 [2]\n${levels}`).level).toBe("high");
});
