import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { reachOf } from "../../src/shell/paths.ts";
import { readCommand } from "../../src/shell/read-command.ts";

const writesOf = (command) => readCommand(command).writes.map(({ how, paths }) => `${how} ${paths.join(" ")}`);

// biome-ignore format: one command a line
test.each([
  ["make build 2>&1 >/dev/null", []],
  ["echo 'a > b' \"c >> d\" # > e", []],
  ["cat <<EOF\nrm a > b\nEOF", []],
  ["[[ a > b ]] && find . -name a -o -name b", []],
  ["sed -n 1,5p a.js; go version; npm --version; npm run install", []],
  [`python3 -c "print(open('a.js').read())"`, []],
  ["echo a > one\necho 'b > two", ["overwrite one"]],
  ["(cd sub && echo a >> one); echo b > two", ["append sub/one", "overwrite two"]],
  ["D=lib; rm $D/{a,b}.js 'with space' app/[id]/page.tsx", ["remove lib/a.js lib/b.js with space app/[id]/page.tsx"]],
  ["echo a > $OUT; echo b > $(mktemp -d)/x", ["maybe *", "overwrite /*/x"]],
  ["sed -i '' -e s/a/b/ -e s/c/d/ one two", ["edit one two"]],
  ["git ls-files | xargs perl -0pi -e s/a/b/", ["edit *"]],
  ["sudo env A=1 tee -a ~/one", ["append ~/one"]],
  ["git -C sub mv a b", ["remove sub/a", "overwrite sub/b sub/b/a"]],
  ["cp a b dir", ["overwrite dir/a dir/b"]],
  ["bash -lc 'curl -sSo out.json localhost'", ["overwrite out.json"]],
  ["gofmt -w main.go", ["edit main.go ."]],
  ["cd api && cargo add serde", ["generate api/Cargo.toml api/Cargo.lock"]],
  [`cat > /tmp/f.py <<EOF\nopen('a.js', 'w')\nEOF\npython3 /tmp/f.py`, ["overwrite /tmp/f.py", "maybe /tmp/f.py a.js"]],
  ["git apply <<EOF\n--- a/one\n+++ b/one\n@@\n+new\nEOF", ["append one"]],
])("%j writes %j", (command, writes) => expect(writesOf(command)).toEqual(writes));

test.each([
  ["git add -A && git -c a=b commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"", true],
  ["if true; then /usr/bin/git -C sub commit --amend; fi", true],
  ["git log --grep commit; grep 'git commit' notes", false],
  ["gh pr create --body 'Run git commit'", false],
])("whether %j commits is %p", (command, commits) => expect(readCommand(command).commits).toBe(commits));

test("text goes only to the file that it is written to", () => {
  const { writes } = readCommand("echo hello > one; cp old two; git commit -m words");
  expect(writes.map(({ text, reads }) => [text, reads])).toEqual([
    ["hello", []],
    ["", ["old", "two"]],
  ]);
});

test("loops, variables and scripts that multiply are read only so far", () => {
  const values = Array.from({ length: 50 }, (_, index) => index).join(" ");
  const loops = `${`for a in ${values}; do `.repeat(8)}echo $a >> f; ${"done; ".repeat(8)}`;
  expect(readCommand(loops).writes.length).toBeLessThan(3000);
  expect(readCommand(`a=x; ${"a=$a$a; ".repeat(60)}echo $a > f`).writes[0].text.length).toBeLessThan(2 << 20);
  expect(writesOf("echo 'sh f; sh f' > f; sh f")).toEqual(["overwrite f"]);
});

test("any text can be read, and names no empty path", () => {
  const words =
    "for do done if then fi ( ) { } $( ` ' \" \\ \n ; | && > >> << <<< EOF $a ${ a= cd cp git sed -i xargs find -exec sh -c .";
  const command = fc.array(fc.constantFrom(...words.split(" "), " ", " "), { maxLength: 30 });
  const namesPaths = (parts) => readCommand(parts.join(" ")).writes.every(({ paths }) => paths.every(Boolean));
  fc.assert(fc.property(command, namesPaths), { seed: 1, numRuns: 3000 });
});

test.each([
  ["src/a.ts", "named"],
  ["a.ts", "named"],
  ["../shop/src/a.ts", "named"],
  ["/home/shop/src/a.ts", "named"],
  ["/home/shop/a.ts", undefined],
  ["/home/other/src/a.ts", undefined],
  ["/home/shop", "inside"],
  ["src/", "inside"],
  [".", "inside"],
  ["sr", undefined],
  ["src/*.ts", "pattern"],
  ["/*/a.ts", "pattern"],
  ["*", "pattern"],
  ["*.tsx", undefined],
  ["*.t", undefined],
  ["/tmp/*", undefined],
])("%s reaches src/a.ts as %p", (typed, reach) => expect(reachOf(typed, "/home/shop", "src/a.ts")).toBe(reach));
