/** Manifests, schemas and settings: which changes break users, and which are doubtful. */
import { expect, test } from "bun:test";
import { changesTo, project } from "./project.ts";

const manifest = {
  name: "shop",
  main: "index.js",
  exports: { ".": "./index.js", "./node": "./node.js" },
  bin: { shop: "cli.js" },
  engines: { node: "^18.17.0 || >=20", pnpm: ">=8" },
  peerDependencies: { react: ">=17" },
  dependencies: { zod: "^3.1.0", tiny: "^0.3.1" },
  devDependencies: { vitest: "^1.0.0" },
};
const FILES = {
  "package.json": JSON.stringify(manifest),
  "app/package.json": JSON.stringify({ ...manifest, private: true }),
  "Cargo.toml":
    '[package]\nname = "shop"\nrust-version = "1.70"\n[features]\ntls = []\n[dev-dependencies]\nrstest = "1"\n[lints.clippy]\nall = "warn"\n',
  "pyproject.toml":
    '[project]\nname = "shop"\nrequires-python = ">=3.9,<4"\ndependencies = ["flask>=2.1"]\n[project.optional-dependencies]\ntest = ["pytest"]\n[tool.ruff]\nline-length = 88\n',
  "setup.py": 'setup(python_requires=">=3.8")',
  "go.mod": "module x.io/shop\ngo 1.22.0\nrequire (\n\tx.io/a v1.2.0\n\tx.io/b v0.1.0 // indirect\n)\n",
  "shop.gemspec":
    'spec.required_ruby_version = ">= 3.1"\nspec.add_dependency "rack", "~> 2.1"\nspec.add_development_dependency "rspec", "~> 3"\n',
  "pom.xml": "<project><properties><maven.compiler.release>11</maven.compiler.release></properties></project>",
  "Shop.csproj": "<Project><PropertyGroup><TargetFrameworks>net6.0;net8.0</TargetFrameworks></PropertyGroup></Project>",
  "Cargo.lock":
    '[[package]]\nname = "a"\nversion = "1.0.0"\nsource = "r"\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\ndependencies = [\n "a",\n]\n',
  "uv.lock": '[[package]]\nname = "shop"\nversion = "0.1.0"\nsource = { editable = "." }\n',
  "Gemfile.lock": "PATH\n  remote: .\n  specs:\n    shop (0.1.0)\n\nGEM\n  specs:\n    rack (2.1.0)\n",
  "package-lock.json": JSON.stringify(
    {
      version: "0.1.0",
      packages: {
        "": { version: "0.1.0" },
        "packages/a": { name: "a", version: "0.2.0" },
        "node_modules/b": { version: "1.0.0" },
      },
    },
    null,
    2,
  ),
  ".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v4\n",
  "eslint.config.js": "export default [{ rules: { semi: 1 } }]",
  ".golangci.yml": "linters:\n  enable: [govet]\n",
  "db/schema.sql": "CREATE TABLE a (id int, name text);",
  "api.proto": "message User {\n  string id = 1;\n  message Tag { string name = 1; }\n}\n",
  "schema.graphql": "type Query {\n  user(id: ID!): User\n}\ninput Filter {\n  name: String\n}\n",
  "openapi.yaml":
    "openapi: 3.0.0\npaths:\n  /a: {get: {operationId: a, deprecated: true}}\n  /b: {get: {}}\ncomponents:\n  User: {required: [id], properties: {id: {type: string}, age: {type: number}}}\n",
  "src/routes.ts": 'app.get("/users/:id", show)\n',
};

// biome-ignore format: one case a line
project("a manifest", FILES, [
  ["an old Node dropped", { "package.json": ["^18.17.0 || ", ""] }, "breaking", "raises the minimum version of `node`"],
  ["an older Node allowed", { "package.json": ["^18.17.0", "^16 || ^18"] }, "high"],
  ["a newer package manager", { "package.json": [">=8", ">=9"] }, "high"],
  ["a raised peer", { "package.json": [">=17", ">=18"] }, "breaking", "raises the minimum version of `react`"],
  ["a new peer", { "package.json": ['"react"', '"vue":"^3","react"'] }, "breaking"],
  ["a raised peer of a private package", { "app/package.json": [">=17", ">=18"] }, "high"],
  ["an entry point removed", { "package.json": [',"./node":"./node.js"', ""] }, "breaking", "removes entry point `node`"],
  ["a command renamed", { "package.json": ['{"shop":', '{"store":'] }, "breaking"],
  ["CommonJS dropped", { "package.json": ['"main"', '"type":"module","main"'] }, "breaking", "removes support for `require`"],
  ["a raised Rust", { "Cargo.toml": ["1.70", "1.74"] }, "breaking"],
  ["a feature removed", { "Cargo.toml": ["tls = []", ""] }, "breaking", "removes feature `tls`"],
  ["a raised Python", { "pyproject.toml": ["3.9", "3.10"] }, "breaking"],
  ["a cap lifted", { "pyproject.toml": [",<4", ""] }, "high"],
  ["a raised Python in setup.py", { "setup.py": ["3.8", "3.9"] }, "breaking"],
  ["a raised Go", { "go.mod": ["1.22.0", "1.23"] }, "breaking"],
  ["a patch of Go", { "go.mod": ["1.22.0", "1.22.4"] }, "mid"],
  ["another module path", { "go.mod": ["x.io/shop", "x.io/shop/v2"] }, "breaking"],
  ["a raised Ruby", { "shop.gemspec": ["3.1", "3.2"] }, "breaking"],
  ["a raised Java", { "pom.xml": [">11<", ">17<"] }, "breaking"],
  ["a framework dropped", { "Shop.csproj": ["net6.0;", ""] }, "breaking"],
  ["a major bump", { "package.json": ["^3.1.0", "^4.0.0"] }, "high"],
  ["a minor bump before 1.0", { "package.json": ["^0.3.1", "^0.4.0"] }, "high"],
  ["a gem's major bump", { "shop.gemspec": ["2.1", "3.0"] }, "high"],
  ["its own version in Cargo.lock", { "Cargo.lock": ["0.1.0", "0.2.0"] }, "low"],
  ["its own version in uv.lock", { "uv.lock": ["0.1.0", "0.2.0"] }, "low"],
  ["its own version in Gemfile.lock", { "Gemfile.lock": ["0.1.0", "0.2.0"] }, "low"],
  ["a workspace's version in package-lock.json", { "package-lock.json": ["0.2.0", "0.3.0"] }, "low"],
  ["another action", { ".github/workflows/ci.yml": ["actions/", "someone/"] }, "high"],
]);

// biome-ignore format: one case a line
test.each([
  ["a development dependency", "package.json", ['"vitest"', '"jest"']],
  ["a minor bump", "package.json", ["^3.1.0", "^3.2.0"]],
  ["a patch before 1.0", "package.json", ["^0.3.1", "^0.3.2"]],
  ["a crate for tests", "Cargo.toml", ['rstest = "1"', 'rstest = "2"']],
  ["a Python minor bump", "pyproject.toml", [">=2.1", ">=2.3"]],
  ["a Python tool for tests", "pyproject.toml", ['"pytest"', '"pytest", "respx"']],
  ["a Go minor bump", "go.mod", ["v1.2.0", "v1.3.1"]],
  ["an indirect module", "go.mod", ["v0.1.0", "v0.9.0"]],
  ["a gem's minor bump", "shop.gemspec", ["2.1", "2.2"]],
  ["a gem for tests", "shop.gemspec", ["~> 3", "~> 4"]],
  ["a refreshed lock file", "Cargo.lock", ["1.0.0", "2.0.0"]],
  ["an action's version", ".github/workflows/ci.yml", ["v4", "v5"]],
  ["ESLint's settings", "eslint.config.js", ["1", "2"]],
  ["golangci-lint's settings", ".golangci.yml", ["govet", "errcheck"]],
  ["Ruff's settings", "pyproject.toml", ["88", "100"]],
  ["Clippy's settings", "Cargo.toml", ["warn", "deny"]],
])("%s is doubtful, and never breaking", (_, path, edit) => {
  const rate = (preferLowLevel) => changesTo(FILES, { [path]: edit }, { preferLowLevel })[0];
  expect(rate(true)).toMatchObject({ level: "mid", breaking: false });
  expect(rate(false)).toMatchObject({ level: "high", breaking: false });
});

const migration = (text, name = "1.sql") => ({ [`db/migrations/${name}`]: text });

// biome-ignore format: one case a line
project("a schema", FILES, [
  ["a dropped column", migration("ALTER TABLE a DROP COLUMN b;"), "breaking"],
  ["a new column", migration("ALTER TABLE a ADD b int;"), "high"],
  ["a new column that must be given", migration("ALTER TABLE a ADD b int NOT NULL;"), "breaking"],
  ["a drop that only undoes", migration("-- +goose Up\nCREATE TABLE b (id int);\n-- +goose Down\nDROP TABLE b;"), "high"],
  ["a file that only undoes", migration("DROP TABLE b;", "1.down.sql"), "high"],
  ["a field removed in code", migration("operations = [migrations.RemoveField('a', 'b')]", "0002.py"), "breaking"],
  ["a drop in a downgrade", migration("def upgrade():\n  op.add_column(a)\ndef downgrade():\n  op.drop_column(a)", "0002.py"), "high"],
  ["a table that loses a column", { "db/schema.sql": [", name text", ""] }, "breaking"],
  ["a table that gains one", { "db/schema.sql": ["text", "text, age int"] }, "high"],
  ["a renumbered field", { "api.proto": ["id = 1", "id = 2"] }, "breaking"],
  ["a new field of a nested message", { "api.proto": ["name = 1;", "name = 1;\n string color = 2;"] }, "high"],
  ["an optional argument", { "schema.graphql": ["id: ID!", "id: ID!, full: Boolean"] }, "high"],
  ["a required argument", { "schema.graphql": ["id: ID!", "id: ID!, full: Boolean!"] }, "breaking"],
  ["a required input", { "schema.graphql": ["name: String", "name: String\n  age: Int!"] }, "breaking"],
  ["a removed path", { "openapi.yaml": ["  /b: {get: {}}\n", ""] }, "breaking"],
  ["a removed mark", { "openapi.yaml": [", deprecated: true", ""] }, "high"],
  ["a removed property", { "openapi.yaml": [", age: {type: number}", ""] }, "breaking"],
  ["a newly required property", { "openapi.yaml": ["[id]", "[id, age]"] }, "breaking"],
  ["a renamed route", { "src/routes.ts": ["/users", "/people"] }, "breaking"],
  ["a route that moves", { "src/routes.ts": "", "src/users.ts": FILES["src/routes.ts"] }, "low"],
]);

// biome-ignore format: one case a line
test.each([
  ["package.json", ["^3.1.0", "^4.0.0"], ["dependency"]],
  ["api.proto", ["id = 1", "id = 2"], ["schema"]],
  ["openapi.yaml", ["[id]", "[]"], ["schema"]],
  [".github/workflows/ci.yml", ["v4", "v5"], ["ci"]],
  [".golangci.yml", ["govet", "errcheck"], ["config"]],
  ["src/routes.ts", ["/users", "/people"], ["api", "logic"]],
  ["src/routes.ts", ["show)", "show) // one"], ["format"]],
  ["README.md", "# Shop", ["docs"]],
])("a change to %s has its kinds", (path, edit, kinds) => {
  expect(changesTo(FILES, { [path]: edit })[0].kinds).toEqual(kinds);
});

test("breaking changes come first, with their own reasons first", () => {
  const edits = { "Cargo.toml": ['rstest = "1"', '[dependencies]\na = "1"'], "package.json": [">=17", ">=18"] };
  expect(changesTo(FILES, edits).map(({ path, reasons }) => [path, reasons[0]])).toEqual([
    ["package.json", "raises the minimum version of `react`"],
    ["Cargo.toml", "adds dependency a"],
  ]);
});

test("a team's rule below high says that a path has no users, and a high one breaks nobody by itself", () => {
  const rate = (level, edit) =>
    changesTo(FILES, { "api.proto": edit }, { impactRules: { "*.proto": level } })[0].breaking;
  expect(rate("mid", ["id = 1", "id = 2"])).toBe(false);
  expect(rate("high", ["id = 1", "id = 2"])).toBe(true);
  expect(rate("high", ["User {", "User { // one"])).toBe(false);
});
