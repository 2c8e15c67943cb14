import { expect, test } from "bun:test";
import { shellCall } from "../../src/assistants/calls.ts";
import { shellEditReader } from "../../src/import/shell-edits.ts";
import { HOUR } from "../../src/text/format.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, code, commitAt, MARCH, rows } from "./claude-transcript.ts";

/** Each edit of the last of some commands, as `[type, path, old text or path, new text]`. */
function editsOf(commands, { failed = false, output = "" } = {}) {
  const read = shellEditReader();
  const all = [commands].flat().map((command) => read({ call: shellCall("Bash", command, failed), output }, "/shop"));
  return all.at(-1).map(({ type, path, before, from, after }) => [type, path, before ?? from, after]);
}

const python = (...lines) => `python3 - <<'EOF'\n${lines.join("\n")}\nEOF`;
const PATCH = "*** Begin Patch\n*** Update File: a.ts\n@@\n-old\n+new\n*** End Patch";
const DIFF = "--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-old\n+new";

// biome-ignore format: one case a line reads as a table
test.each([
  ["cat > a.ts <<'EOF'\nsay(\"$x\\n\")\nEOF", [["write", "a.ts", undefined, 'say("$x\\n")\n']]],
  ["cd src && cat <<EOF >> a.ts\none\nEOF\nbun test", [["replace", "src/a.ts", "", "one\n"]]],
  ["tee a.ts b.ts >/dev/null <<'EOF'\none\nEOF", [["write", "a.ts", undefined, "one\n"], ["write", "b.ts", undefined, "one\n"]]],
  ["printf '%s\\n' one two > a.txt", [["write", "a.txt", undefined, "one\ntwo\n"]]],
  ["echo -e 'one\\ntwo' >> a.txt", [["replace", "a.txt", "", "one\ntwo\n"]]],
  [`cd src && apply_patch <<'EOF'\n${PATCH}\nEOF`, [["replace", "src/a.ts", "old\n", "new\n"]]],
  [`git -C src apply <<'EOF'\n${DIFF}\nEOF`, [["replace", "src/a.ts", "old\n", "new\n"]]],
  ["sed -i '' 's/tax\\./vat./g' a.ts", [["replace", "a.ts", "tax.", "vat."]]],
  ["git mv a.ts lib/", [["move", "lib/a.ts", "a.ts", undefined]]],
  [["cat > /tmp/draft.ts <<'EOF'\none\nEOF", "cp /tmp/draft.ts a.ts"], [["write", "a.ts", undefined, "one\n"]]],
  [python("p='a.ts' # it's here", "s=open(p).read()", "s=s.replace('''one\ntwo''', 'three\\n')", "open(p,'w').write(s)"), [["replace", "a.ts", "one\ntwo", "three\n"]]],
  [python("a='one'", "b='''two\nthree'''", "f=Path('a.ts')", "f.write_text(f.read_text().replace(a,b))"), [["replace", "a.ts", "one", "two\nthree"]]],
  [python("def sub(p,a,b): open(p,'w').write(read(p).replace(a,b))", "sub('a.ts','one two','three')", "sub('b.ts','four five','six')"), [["replace", "a.ts", "one two", "three"], ["replace", "b.ts", "four five", "six"]]],
  [["cat > /tmp/fix.js <<'EOF'\nfs.appendFileSync('a.ts', `one\ntwo`)\nEOF", "node /tmp/fix.js"], [["replace", "a.ts", "", "one\ntwo"]]],
])("%j spells out its edits", (commands, edits) => {
  expect(editsOf(commands)).toEqual(edits);
});

test.each([
  "git commit -m \"$(cat <<'EOF'\nWrite to a.ts > b.ts\nEOF\n)\"",
  "cat > /tmp/notes.txt <<'EOF'\none\nEOF",
  "cd /tmp/trial && echo one > README.md",
  "cd $(mktemp -d) && echo one > README.md",
  "echo one; sed 's/a/b/' a.ts > b.ts",
  "sed -i 's/\\(a\\)/\\1b/' a.ts",
  `${python("print('''one\ntwo''')").replace("\n", " > a.txt\n")}`,
  python("s=open('a.ts').read()", "sys.stdout.write(s.replace('one','two'))"),
  python(
    "s=open('a.ts').read()",
    "assert '''one\ntwo''' in s",
    "print('done\\nwith it')",
    "open('a.ts','w').write(s.lower())",
  ),
])("%j spells out none", (command) => {
  expect(editsOf(command)).toEqual([]);
});

test("a command that failed wrote its file, and one that was refused did not", () => {
  const command = "echo one > a.txt && bun test";
  expect(editsOf(command, { failed: true, output: "Exit code 1" })).toHaveLength(1);
  expect(editsOf(command, { failed: true, output: "Permission was denied" })).toEqual([]);
});

const credits = (shop, file) => shop.json("blame", file).lines.map(({ ai }) => ai?.prompt);

test("import credits what commands spelled out, and not a person's lines that they repeat or look for", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  commitAt(shop.write({ "tax.ts": code("mine") }), MARCH - HOUR);
  const run = (command) => transcript.call("Bash", { command }).result();
  const transcript = new ClaudeTranscript(sandbox, "C:\\Users\\dev\\shop\\.claude\\worktrees\\fix", { at: MARCH });
  transcript.prompt("Add tax");
  run(`cat > tax.ts <<'EOF'\n${code("mine")}${code("tax")}EOF`);
  transcript.prompt("Add tips");
  run(
    python(
      "s=open('tax.ts').read()",
      `old='''${code("hand")}'''`,
      `open('tax.ts','w').write(s.replace(old, old + '''${code("tips")}'''))`,
    ),
  );
  commitAt(shop.write({ "tax.ts": ["mine", "tax", "hand", "tips"].map(code).join("") }), MARCH + HOUR);
  shop.json("import", "--repo", ".");
  const four = (prompt) => Array(4).fill(prompt);
  expect(credits(shop, "tax.ts")).toEqual([undefined, "Add tax", undefined, "Add tips"].flatMap(four));
});

test("import follows a file that a command moved, though its old name is used again", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  const transcript = new ClaudeTranscript(sandbox, shop.path, { at: MARCH }).prompt("Add tax");
  transcript.write("tax.ts", code("tax")).call("Bash", { command: "mv tax.ts vat.ts" }).result();
  commitAt(shop.write({ "vat.ts": code("tax") }), MARCH + HOUR);
  commitAt(shop.write({ "tax.ts": code("mine") }), MARCH + 2 * HOUR);
  shop.json("import");
  expect(credits(shop, "vat.ts")).toEqual(Array(4).fill("Add tax"));
});

test("in a live turn, only a command that no hook reported is read from the transcript", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo();
  shop.convtrack("init", "--assistant", "claude");
  const transcript = new ClaudeTranscript(sandbox, shop.path);
  const session = new ClaudeSession(shop, { id: transcript.id }).prompt("Add tax");
  transcript.prompt("Add tax", session.promptId);
  for (const name of ["tax", "tips"]) {
    const command = `cat >> ${name}.ts <<'EOF'\n${code(name)}EOF`;
    transcript.call("Bash", { command }).result();
    // Its hook says that it wrote nothing.
    if (name === "tips")
      session.send("PostToolUse", { tool_name: "Bash", tool_use_id: transcript.callId, tool_input: { command } });
  }
  shop.write({ "tax.ts": code("tax") });
  session.stop("Done");
  shop.flush();
  expect(rows(shop, "SELECT path, evidence FROM edits")).toEqual([["tax.ts", "inferred"]]);
  expect(shop.git("show", "-s", "--format=%B", shop.commit("Tax"))).toContain("Add tax");
});

test("work in a jj workspace is credited in the main one", () => {
  const sandbox = new Sandbox();
  const shop = sandbox.repo().write({ ".jj/.gitignore": "/*\n", ".jj/repo/store/git_target": "../../../.git" });
  const space = sandbox.folder("fix").write({ ".jj/repo": shop.file(".jj/repo") });
  new ClaudeSession(space).prompt("Add tax").write("src/tax.ts", code("tax")).stop("Done");
  shop.flush();
  commitAt(shop.write({ "src/tax.ts": code("tax") }), Date.now() + 2000);
  expect(credits(shop, "src/tax.ts")).toEqual(Array(4).fill("Add tax"));
});
