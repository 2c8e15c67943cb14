import { expect, test } from "bun:test";
import { judge, table } from "./judge.ts";

const manifest = {
  name: "shop",
  version: "1.0.0",
  description: "A shop",
  main: "a.js",
  scripts: { test: "jest" },
  dependencies: { express: "^4.0.0", zod: "^3.0.0" },
};
const json = JSON.stringify(manifest, null, 2);

// biome-ignore format: one case a line
table("package.json", [
  ["a new dependency", json, ['"zod"', '"jsonwebtoken": "^9.0.0", "zod"'], "high", "adds dependency jsonwebtoken"],
  ["a scoped dependency", json, ['"zod"', '"@types/zod"'], "high", "adds dependency `@types/zod`"],
  ["an upgrade", json, ["^4.0.0", "^5.0.0"], "high", "changes dependency express"],
  ["reformatting and reordering", json, JSON.stringify(Object.fromEntries(Object.entries(manifest).reverse())), "low"],
  ["a description", json, ["A shop", "Breaking"], "low", "changes descriptive field `description`"],
  ["its own version", json, ['"1.0.0"', '"1.0.1"'], "low"],
  ["a script", json, ["jest", "vitest"], "mid", "changes script `test`"],
  ["an install script", json, ['"test"', '"postinstall": "x", "test"'], "high"],
  ["another entry point", json, ["a.js", "b.js"], "high", "changes package setting `main`"],
  ["a syntax error", json, ['"a.js",', '"a.js"'], "high"],
]);

const pom =
  "<project><version>1</version><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>1</version></dependency></dependencies></project>";
const csproj = '<Project><ItemGroup><PackageReference Include="Serilog" Version="2.0" /></ItemGroup></Project>';
const lock = '{"packages": {\n"node_modules/a": {\n"version": "1.0.0",\n"integrity": "x"\n}}}';
const workflow = "on: [push]\njobs:\n  test:\n    steps:\n      - name: Test\n        run: npm test\n";
const proto = 'syntax = "proto3";\nmessage User {\n  string id = 1;\n  string name = 2;\n}\n';

// biome-ignore format: one case a line
const CASES = {
  "Cargo.toml": [
    ["a new dependency", '[dependencies]\nserde = "1"\n', ['"1"\n', '"1"\ntokio = { version = "1" }\n'], "high", "adds dependency tokio"],
    ["the long form", '[dependencies]\nserde = "1"\n', '[dependencies.serde]\nversion = "1"\n', "low"],
  ],
  "pyproject.toml": [
    ["a new dependency", '[project]\ndependencies = ["flask>=2"]\n', ['"]', '", "PyJWT[crypto]"]'], "high", "adds dependency pyjwt"],
    ["sorting", '[project]\ndependencies = ["b>=2", "a"]\n', '[project]\ndependencies = [\n  "a",\n  "b >= 2",\n]\n', "low"],
  ],
  "setup.cfg": [["a new dependency", "[options]\ninstall_requires =\n    flask>=2\n", [">=2\n", ">=2\n    redis\n"], "high", "adds dependency redis"]],
  "setup.py": [
    ["a new dependency", "setup(version='1', install_requires=['a'])", ["'a'", "'a', 'redis>=4'"], "high", "adds dependency redis"],
    ["its own version", "setup(version='1', install_requires=['a'])", ["'1'", "'2'"], "low"],
  ],
  "requirements-dev.txt": [
    ["a pin", "flask==2.0\n", "flask==3.0\n", "mid", "changes dependency flask"],
    ["sorting and comments", "b\nFlask==2.0\n", "# web\nflask == 2.0  # pinned\nb\n", "low"],
  ],
  "go.mod": [
    ["a new module", "module a\nrequire x.io/b v1.0.0\n", "module a\nrequire (\n\tx.io/b v1.0.0\n\tx.io/c v1.0.0\n)\n", "high", "adds dependency `x.io/c`"],
    ["a comment", "module a\nrequire x.io/b v1.0.0 // indirect\n", [" // indirect", ""], "low"],
  ],
  "pom.xml": [
    ["a second dependency", pom, ["</dependencies>", "<dependency><artifactId>guava</artifactId></dependency></dependencies>"], "high", "adds dependency guava"],
    ["its own version", pom, ["<version>1", "<!-- next -->\n<version>2"], "low"],
  ],
  "app/build.gradle.kts": [
    ["a new dependency", "dependencies {\n}\n", ["{\n", '{\n  implementation("a.b:c:1.0")\n'], "high", "adds dependency `a.b:c`"],
    ["sorting", 'dependencies {\n api("a:b:1")\n api("a:c:1")\n}', 'dependencies {\n api("a:c:1") // c\n api("a:b:1")\n}', "low"],
  ],
  "Shop/Shop.csproj": [["an upgrade", csproj, ["2.0", "3.0"], "high", "changes dependency Serilog"]],
  Gemfile: [["a new gem", "gem 'rails'\n", "gem \"rails\"\ngem 'puma', '~> 6'\n", "high", "adds dependency puma"]],
  "package-lock.json": [
    ["a new version", lock, ["1.0.0", "1.1.0"], "mid", "changes locked dependency a"],
    ["noise", lock, ['"x"', '"x",\n"peer": true'], "low"],
  ],
  "yarn.lock": [["a wider range", 'a@^1.0.0:\n  version "1.2.0"\n', ["a@^1.0.0", "a@^1.0.0, a@^1.1.0"], "low"]],
  "Cargo.lock": [["a new version", '[[package]]\nname = "a"\nversion = "1.0.0"\nsource = "r"\n', ["1.0.0", "2.0.0"], "mid", "changes locked dependency a"]],
  ".github/workflows/test.yml": [
    ["a new command", workflow, ["npm test", "true"], "high", "changes CI setting `jobs.test.steps.run`"],
    ["a step's label", workflow, ["name: Test", "name: Run the tests"], "low"],
    ["comments and style", workflow, ["on: [push]", "# CI\non:\n  - 'push'"], "low"],
  ],
  Dockerfile: [
    ["another image", "FROM node:20\n", ["20", "22"], "high", "changes deployment configuration"],
    ["a comment and a wrapped line", "RUN a && b\n", "# Build\nRUN a \\\n  && b\n", "low"],
  ],
  "infra/main.tf": [["alignment", 'a = 1\nlong = "b"\n', 'a    = 1 # one\nlong = "b"\n', "low"]],
  "ops/web.yaml": [["more replicas", "apiVersion: v1\nkind: X\nspec:\n  replicas: 1\n", [": 1", ": 3"], "high", "changes deployment setting `spec.replicas`"]],
  "tsconfig.json": [["an option", '{"compilerOptions": {"strict": true,}} // x', ["true", "false"], "high", "changes setting `compilerOptions.strict`"]],
  "vite.config.ts": [
    ["a port", "export default { port: 1 }", ["1", "2"], "high"],
    ["reformatting", "export default { 'port': 1 }", "export default {\n  port: 1,\n};\n", "low"],
  ],
  ".env": [["a secret that differs under its marker", "KEY=[REDACTED]\n", "KEY=[REDACTED]\n", "high"]],
  "config/app.js": [["a port", "module.exports = { port: 1 }", ["1", "2"], "high", "changes setting `port`"]],
  ".env.example": [["a new variable", "A=1\n", "A=1\nJWT_SECRET=abc\n", "high", "adds setting `JWT_SECRET`"]],
  "db/migrations/002_age.sql": [
    ["a new file", null, 'ALTER TABLE "users" ADD age int;', "high", "alters table `users`"],
    ["case and comments", "drop table a;", "-- gone\nDROP TABLE a;\n", "low"],
  ],
  "shop/migrations/0002_age.py": [["a new file", null, "operations = []\n", "high", "adds a migration"]],
  "db/migrations/README.md": [["a new file", null, "DROP TABLE a;", "low"]],
  "queries/top.sql": [["a limit", "SELECT a FROM b LIMIT 5;", ["5", "9"], "low"]],
  "api/user.proto": [
    ["a renumbered field", proto, ["= 2", "= 3"], "high", "changes schema message `User`"],
    ["reordered fields", proto, ["  string id = 1;\n  string name = 2;", "  string name = 2; // shown\n  string id = 1;"], "low"],
  ],
  "schema.graphql": [["a description", "type A {\n  b: Int\n}\n", '"""An A."""\ntype A {\n  "The b"\n  b: Int\n}\n', "low"]],
  "api/spec.yaml": [["a removed path", "openapi: 3.0.0\npaths:\n  /a: {get: {}}\n  /b: {get: {}}\n", ["  /b: {get: {}}\n", ""], "high"]],
  "test/fixtures/app/package.json": [["a new dependency", json, ['"zod"', '"a"'], "low", "changes test data"]],
  "src/auth.test.ts": [["a removed export", "export const a = 1", "", "low", "changes tests"]],
  "src/contest.ts": [["a removed export", "export const a = 1", "", "high"]],
  "src/config.ts": [["a small fix", "export function load(a) { return a }", ["return a", "return a ?? {}"], "low"]],
  "docs/breaking-changes.md": [["a new page", null, "BREAKING CHANGE", "low", "adds documentation"]],
  "locales/de.json": [["a new string", "{}", '{"a": "b"}', "low"]],
  ".gitignore": [["a new line", "a\n", "a\nb\n", "low"]],
  "libs/core": [["a submodule's commit", "Subproject commit aa\n", ["aa", "bb"], "high", "changes a submodule"]],
};
for (const [path, rows] of Object.entries(CASES)) table(path, rows);

// biome-ignore format: one case a line
test.each([
  ["src/a.ts", "src/auth/a.ts", "high"],
  ["src/a.js", "src/a.ts", "low"],
  ["shop/a.py", "shop/a/__init__.py", "low"],
  ["shop/a.go", "shop/b.go", "low"],
  ["shop/a.go", "cart/a.go", "high"],
  ["docs/a.md", "docs/b.md", "low"],
  ["test/a.test.ts", "test/b.test.ts", "low"],
  [".github/workflows/a.yml", "old/a.txt", "high"],
])("moving %s to %s is %s", (from, path, level) => {
  const text = path.endsWith(".go") ? "package a\nfunc A() {}" : "a";
  expect(judge(path, text, text, { from }).level).toBe(level);
});

test.each([
  ["logo.png", "low"],
  ["bun.lockb", "mid"],
  ["src/huge.ts", "mid"],
  ["lib/tool.jar", "mid"],
])("an opaque %s is %s", (path, level) => {
  expect(judge(path, "", "", { opaque: true }).level).toBe(level);
});

// biome-ignore format: one case a line
const FRAGMENTS = {
  "package.json": [
    ["a new dependency", '"a": "^1.0.0"\n  },', '"a": "^1.0.0",\n    "jsonwebtoken": "^9.0.0"\n  },', "high", "adds dependency jsonwebtoken"],
    ["a description", '"description": "a",', '"description": "b",', "low"],
  ],
  "src/a.ts": [
    ["an open function's parameter", "}\n\nexport function parse(a) {\n  go(", ["(a)", "(a, b)"], "high", "adds a required parameter to `parse`"],
    ["a local variable", "  const a = 1;\n  }\n", "  const b = 2;\n  }\n", "low"],
  ],
  "a.py": [
    ["a method's parameter", "        return 1\n\n    def send(self, a):\n", ["a)", "a, b)"], "high", "adds a required parameter to `send`"],
    ["a local constant", "    N = 1\n    go()\n", "    go()\n", "low"],
  ],
  "A.java": [["a method's parameter", "  }\n  public void send(int a) {\n", ["int a", "int a, int b"], "high"]],
};
for (const [path, rows] of Object.entries(FRAGMENTS)) table(path, rows, { partial: true });

test("preferLowLevel settles only doubtful cases", () => {
  const levels = (path, before, after) =>
    [true, false].map((preferLowLevel) => judge(path, before, after, {}, { preferLowLevel }).level);
  expect(levels("a.ts", "export const LIMIT = 1", "export const LIMIT = 2")).toEqual(["low", "mid"]);
  expect(levels("a.py", "def a(b: int): pass", "def a(b: UserId): pass")).toEqual(["mid", "high"]);
  expect(levels("a.ts", "a()", "a() // b")).toEqual(["low", "low"]);
  expect(levels("a.ts", "export const a = 1", "")).toEqual(["high", "high"]);
});

test("a team's last matching rule decides", () => {
  const impactRules = { "src/billing/": "high", "*.gen.ts": "low" };
  const rate = (path, more) => judge(path, "export const a = 1", "const a = 1", more, { impactRules });
  expect(rate("src/billing/notes.md")).toMatchObject({
    level: "high",
    reasons: ["matches the rule for `src/billing/`"],
  });
  expect(rate("src/billing/api.gen.ts").level).toBe("low");
  expect(
    judge(".talk/config.json", "{}", '{"impactRules": {"**": "low"}}', {}, { impactRules: { "**": "low" } }).level,
  ).toBe("high");
  expect(rate("src/other.ts").reasons).toEqual(["removes export `a`"]);
  expect(rate("src/a.gen.ts", { from: "src/a.ts" }).level).toBe("high");
});
