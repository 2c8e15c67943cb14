/** Edits of a word or two whose effect is out of proportion to their size. */
import { expect, test } from "bun:test";
import { judge, table } from "./judge.ts";

const CLASS = "export class A {\n  go() {}\n}";
const GUARD = "  if (!user.admin) throw new Error();\n";
const GUARDED = `export function f(user) {\n${GUARD}  return go(user);\n}`;
const FIELD = "export class A { constructor(public x: number) {} }";

// biome-ignore format: one case a line
table("a.tsx", [
  ["a first constructor", CLASS, ["go", "constructor(y: string) {}\n  go"], "high", "adds a required parameter to `A.constructor`"],
  ["one that needs nothing", CLASS, ["go", "constructor(y = 1) {}\n  go"], "low"],
  ["one that may repeat its base's", "export class A extends B {}", ["{}", "{ constructor(y) { super(y); } }"], "mid"],
  ["a hidden parameter property", FIELD, ["public", "private"], "high"],
  ["a parameter property spelled out", FIELD, ["constructor(public x: number) {}", "x: number; constructor(x: number) { this.x = x; }"], "low"],
  ["protected", CLASS, ["go", "protected go"], "high", "restricts `A.go` with `protected`"],
  ["abstract", CLASS, ["class", "abstract class"], "high", "restricts `A` with `abstract`"],
  ["a method made a getter", CLASS, ["go", "get go"], "high", "turns `A.go` into a property"],
  ["a removed guard", GUARDED, [GUARD, ""], "mid", "removes a check from `f`"],
  ["braces around a guard", GUARDED, ["throw new Error();", "{ throw new Error(); }"], "low"],
  ["an export removed after a URL in JSX", "export function A() { return <p>http://a.b</p> }\nexport const b = 1;", ["export const", "const"], "high", "removes export `b`"],
]);

const METHODS =
  'class A:\n    def f(self):\n        x = (1,\n2) + """\nno""" + \\\n3\n# note\n        return x\n    def __len__(self): return 1\n';

// biome-ignore format: one case a line
table("a.py", [
  ["a return that leaves its loop", "def f(a):\n    for x in a:\n        g(x)\n        return x\n", ["        return", "    return"], "mid", "moves code into or out of a block in `f`"],
  ["a method removed after lines that stand far left", METHODS, ["    def __len__(self): return 1\n", ""], "high", "removes public method `A.__len__`"],
  ["a first constructor", METHODS, ["    def f", "    def __init__(self, x): pass\n    def f"], "high"],
  ["a method made a property", METHODS, ["    def f", "    @property\n    def f"], "high", "turns `A.f` into a property"],
  ["a line added to a body that is otherwise the same", `def f():\n${"    step_one(a, b)\n".repeat(9)}`, [`${"    step_one(a, b)\n".repeat(9)}`, `${"    step_one(a, b)\n".repeat(9)}    more()\n`], "low", "makes a small edit to `f`"],
]);

// biome-ignore format: one case a line
table("a.go", [
  ["a pointer receiver", "package a\nfunc (s S) F() {}\n", ["s S", "s *S"], "high", "restricts `S.F` with `pointer receiver`"],
  ["a renamed package", "package a\nfunc F() {}\n", ["package a", "package b"], "high", "moves out of package `a`"],
  ["a deleted file that exported nothing", "package a\nfunc f() {}\n", null, "mid"],
  ["a build constraint", "//go:build linux\npackage main\nfunc F() {}\n", ["linux", "linuz"], "low", "makes a small edit to top-level code"],
  ["a name in main below a directive", "//go:embed a/*\npackage main\nfunc F() {}\n", ["F", "G"], "low", "adds `G`"],
]);

// biome-ignore format: one case a line
table("a.rs", [
  ["a supertrait", "pub trait T { fn a(&self); }", ["T {", "T: Send {"], "high", "restricts `T` with `Send`"],
  ["const removed", "pub const fn f() {}", ["const ", ""], "high", "makes `f` no longer const"],
  ["const added", "pub fn f() {}", ["fn", "const fn"], "low"],
]);

// biome-ignore format: one case a line
table("A.java", [
  ["a renamed component", "public record A(int x) {}", ["int x", "int y"], "high", "removes public member `A.x`"],
  ["a deleted class that was not public", "package a;\nclass A { void f() {} }", null, "mid"],
]);

table("A.cs", [["virtual removed", "public class A { public virtual void F() {} }", ["virtual ", ""], "high"]]);
table("a.sh", [["another interpreter", "#!/bin/bash\nx", ["bash", "sh"], "low", "makes a small edit"]]);

test("a new file's package clause is no import", () => {
  expect(judge("a.go", null, "package a\nconst limit = 20\n").reasons).toEqual(["adds `limit`"]);
});
