import { expect, test } from "bun:test";
import { classifyAll } from "../../src/impact/classify.ts";
import { DEFAULTS, table } from "./judge.ts";

const COSMETIC = "changes only comments or formatting";

const ts = `import { db } from './db'

export interface Options { retries: number; label?: string }
export type Mode = 'fast' | 'safe'
export enum Color { Red, Green }
export const api = { list(page) { return page }, drop: (id) => id }

export function parse(text: string, strict = false): Tree {
  return build(text.replace(/['{]/g, ''), strict)
}

export const login = async (user: string, { remember }: { remember?: boolean }) => db.find(user)

export class Client<T> extends Base {
  private token = \`a \${{ b: 1 }.b} }\`
  @logged()
  send(body: T): void {}
  private retry() {}
}

function helper(a) { return a }
`;

const search = `
function search(items, wanted) {
  let low = 0, high = items.length - 1
  while (low <= high) {
    const middle = (low + high) >> 1
    if (items[middle] === wanted) return middle
    if (items[middle] < wanted) low = middle + 1
    else high = middle - 1
  }
  return -1
}`;

// biome-ignore format: one case a line
table("src/auth.ts", [
  ["removing an export", ts, ["export const login", "const login"], "high", "removes export `login`"],
  ["a required parameter", ts, ["text: string,", "text: string, depth: number,"], "high", "adds a required parameter to `parse`"],
  ["an optional parameter", ts, ["strict = false", "strict = false, depth?: number"], "low"],
  ["an optional parameter put first", ts, ["strict = false", "depth = 1, strict = false"], "high", "reorders the parameters of `parse`"],
  ["a renamed parameter", ts, ["(user: string", "(name: string"], "low"],
  ["a widened parameter", ts, ["text: string", "text: string | Buffer"], "low"],
  ["a retyped parameter", ts, ["text: string", "text: number"], "high", "changes the type of parameter `text` of `parse`"],
  ["a new default", ts, ["strict = false", "strict = true"], "mid", "changes the default of parameter `strict` of `parse`"],
  ["a result that may be null", ts, ["): Tree", "): Tree | null"], "high", "changes the return type of `parse`"],
  ["an optional option", ts, ["{ remember?: boolean }", "{ remember?: boolean; days?: number }"], "low"],
  ["a required option", ts, ["{ remember?: boolean }", "{ remember?: boolean; days: number }"], "high"],
  ["options given a name", ts, `${ts.replace("{ remember?: boolean }", "Login")}interface Login { remember?: boolean }`, "low"],
  ["an alias that refers to itself", "type A = B; type B = A; export function f(a: C) {}", ["a: C", "a: A"], "high"],
  ["a class that is now passed on", "export class A { b() {} }", "export { A } from './a'", "low"],
  ["a method that may have moved up", "export class A { b() {} }", "export class A extends B {}", "mid"],
  ["dropping semicolons", "const a = [] as const;\nexport class B { then(): B; catch(): B; }", "const a = [] as const\nexport class B {\n  then(): B\n  catch(): B\n}", "low"],
  ["a wrapped union", "export function f<T>(a: Map<T, 1 | 2>) {}", "export function f<\n  T,\n>(a: Map<T,\n  | 1\n  | 2\n>) {}", "low", COSMETIC],
  ["a changed overload", "export function f(a: A): B\nexport function f(a?: any, b?: any) {}", ["(a: A)", "(a: A, b: B)"], "high"],
  ["dropping async", ts, ["= async (", "= ("], "high", "makes `login` no longer async"],
  ["a removed method", ts, ["  @logged()\n  send(body: T): void {}\n", ""], "high", "removes public method `Client.send`"],
  ["a method made private", ts, ["  send(", "  private send("], "high", "makes `Client.send` private"],
  ["a removed method of an object", ts, [", drop: (id) => id", ""], "high", "removes public method `api.drop`"],
  ["a renamed type parameter", ts, ts.replace("<T>", "<Body>").replace(": T)", ": Body)"), "low"],
  ["a removed private method", ts, ["  private retry() {}\n", ""], "low"],
  ["a removed private function", ts + search, ts, "low", "removes `search`"],
  ["a renamed private function", ts + search, ["search", "find"], "low"],
  ["a required field", ts, ["label?: string", "label?: string; id: string"], "high", "adds required member `Options.id`"],
  ["an optional field", ts, ["label?: string", "label?: string; id?: string"], "mid"],
  ["a narrowed union", ts, [" | 'safe'", ""], "high", "narrows the type of `Mode`"],
  ["a widened union", ts, ["'safe'", "'safe' | 'dry'"], "low"],
  ["a removed enum member", ts, [", Green", ""], "high", "removes public member `Color.Green`"],
  ["an export moved to a list", ts, `${ts.replace("export function", "function")}export { parse }`, "low"],
  ["an export that is now passed on", "export function a() {}", "export { a } from './a'", "low"],
  ["a function made an arrow", "export function a(b: B): C { return b }", "export const a = (b: B): C => b", "low"],
  ["a default export made named", "export default function a() {}", ["default ", ""], "high", "removes the default export"],
  ["a removed re-export", "export * from './a'\nexport * from './b'", "export * from './b'", "high"],
  ["another formatter", ts, ts.replace(/'(\w+|\.\/db)'/g, '"$1"').replace("strict)\n", "strict,\n  );\n").replaceAll("  ", "\t"), "low", COSMETIC],
  ["an alarming comment", ts, `// BREAKING: removes export login\n${ts}`, "low", COSMETIC],
  ["an export in a comment", `/* export function old() {} */\n${ts}`, ts, "low", COSMETIC],
  ["reordering", ts + search, `${search}\n${ts}`, "low", "changes only comments, formatting or order"],
  ["a guard clause", ts, ["  return build", "  if (!text) throw new Error('empty')\n  return build"], "low", "makes a small edit to `parse`"],
  ["a new algorithm", ts, ts + search, "mid", "adds logic in `search`"],
  ["a rewritten algorithm", "function search(items, wanted) { return items.indexOf(wanted) }", search, "mid", "changes the logic of `search`"],
  ["a long table", null, `export const CODES = [${Array.from({ length: 300 }, (_, n) => n)}]`, "low"],
  ["a deleted module", ts, null, "high", "removes export `Options`"],
  ["a new column", "export const users = pgTable('users', { id: serial() })", ["serial()", "serial(), age: integer()"], "high", "changes the database schema in `users`"],
]);

const cjs = "function a(x) {}\nfunction b() {}\nrouter.get('/users/:id', show)\nmodule.exports = { a, b, c(y) {} }\n";

// biome-ignore format: one case a line
table("lib/index.js", [
  ["a removed export", cjs, ["a, b,", "a,"], "high", "removes export `b`"],
  ["a required parameter", cjs, ["a(x)", "a(x, y)"], "high", "adds a required parameter to `a`"],
  ["a removed property of exports", "exports.a = 1\nexports.b = function () {}", "exports.a = 1", "high", "removes export `b`"],
  ["the same exports as a module", cjs, "export function a(x) {}\nexport function b() {}\nrouter.get('/users/:id', show)\nexport function c(y) {}", "low"],
  ["a method of an exported object", "var res = {}\nmodule.exports = res\nres.send = function (a) {}", ["(a)", "(a, b)"], "high", "adds a required parameter to `res.send`"],
  ["middleware on a route", cjs, [", show", ", auth, show"], "low"],
  ["a renamed route", cjs, ["/users", "/people"], "high", "removes or renames an HTTP route"],
  ["new words in JSX", "const A = () => <p>Hi</p>", ["Hi", "Wait for a while, if you can, until it is done"], "low"],
  ["an apostrophe in JSX", "export const A = () => (<p>{a && (<b>Don't</b>)}</p>)\nexport const B = 1", ["\nexport const B = 1", ""], "high", "removes export `B`"],
]);

const py = `import os
from typing import List, Optional

LIMIT = 10

def parse(text, strict=False, *, depth: Optional[int] = None) -> List[str]:
    """Parses."""
    for line in text:
        check(line)
    return text

class Base:
    def close(self): pass

class Client(Base):
    def __init__(self, url):
        self.url = url

    def close(self): pass

    @retry(times=3)
    def send(self, body):
        def inner(a): pass

    def _sign(self): pass

@dataclass
class Point:
    x: int
`;

// biome-ignore format: one case a line
table("shop/client.py", [
  ["a removed function", py, ["def parse", "def _parse"], "high", "removes export `parse`"],
  ["a required parameter", py, ["self, url", "self, url, key"], "high", "adds a required parameter to `Client.__init__`"],
  ["a renamed parameter", py, ["self, body", "self, data"], "high", "renames parameter `body` of `Client.send`"],
  ["a parameter made keyword-only", py, ["strict=False, *,", "*, strict=False,"], "high", "makes parameter `strict` of `parse` keyword-only"],
  ["an optional keyword", py, ["*, depth", "*, wide=True, depth"], "low"],
  ["newer spellings of hints", py, ["Optional[int] = None) -> List[str]", "int | None = None) -> list[str]"], "low"],
  ["another basic type", py, ["-> List[str]", "-> int"], "high", "changes the return type of `parse`"],
  ["a loop for a call", "def total(xs):\n  return sum(xs)\n", "def total(xs):\n  t = 0\n  for x in xs:\n    if x is None: continue\n    t += x\n  return t\n", "mid"],
  ["added hints", py, ["self, body)", "self, body: bytes) -> None"], "low"],
  ["a removed private method", py, ["    def _sign(self): pass\n", ""], "low"],
  ["a changed inner function", py, ["inner(a)", "inner(a, b)"], "low"],
  ["a removed override", py, ["= url\n\n    def close(self): pass", "= url"], "low"],
  ["a required field", py, ["    x: int\n", "    x: int\n    y: int\n"], "high", "adds a required parameter to `Point.__init__`"],
  ["a field with a default", py, ["    x: int\n", "    x: int\n    y: int = 0\n"], "mid"],
  ["a docstring", py, ["Parses.", "Breaking!\n\ndef gone(): pass\n"], "low", COSMETIC],
  ["other indentation", py, py.replaceAll("    ", "  "), "low", COSMETIC],
  ["a statement moved into a loop", py, ["    return text", "        return text"], "mid", "moves code into or out of a block in `parse`"],
  ["a function that is now imported", "def a(): pass\n", "from .b import a\n", "low"],
  ["a name dropped from __all__", "__all__ = ['a', 'b']\ndef a(): pass\ndef b(): pass\n", [", 'b'", ""], "high", "removes export `b`"],
  ["a function outside __all__", "__all__ = ['a']\ndef a(): pass\ndef b(): pass\n", ["def b(): pass\n", ""], "low"],
  ["a model's new field", "class User(models.Model):\n    name = models.CharField()\n", ["()\n", "()\n    age = models.IntegerField()\n"], "high", "changes the database schema in `User.age`"],
]);

table("shop/__init__.py", [
  ["a dropped re-export", "from .a import b, c\n", [", c", ""], "high", "removes export `c`"],
]);
table("shop/settings.py", [["a new value", "DEBUG = False\n", ["False", "True"], "high", "changes setting `DEBUG`"]]);

const go = `package shop

const (
	Open State = iota
	Closed
)

type Store interface {
	Get(id string) (*Item, error)
}

type Item struct {
	ID, Name string \`json:"id"\`
	price    int
}

func Parse(a, b string, extra interface{}) (n int, err error) { return 0, nil }

func (i *Item) Total(count int) int { return i.price * count }

func helper(a int) {}
`;

// biome-ignore format: one case a line
table("shop/item.go", [
  ["an unexported function", go, ["func Parse", "func parse"], "high", "removes export `Parse`"],
  ["a new parameter", go, ["count int", "count int, tax bool"], "high", "adds a required parameter to `Item.Total`"],
  ["variadic options", go, ["count int", "count int, options ...Option"], "low"],
  ["the same signature respelled", go, ["a, b string, extra interface{}) (n int, err error)", "x string, y string, z any) (int, error)"], "low"],
  ["a new result", go, ["int) int", "int) (int, error)"], "high", "changes the return type of `Item.Total`"],
  ["a new interface method", go, ["error)\n}", "error)\n\tClose() error\n}"], "high", "adds required member `Store.Close`"],
  ["a removed field", go, ["ID, Name", "ID"], "high", "removes public member `Item.Name`"],
  ["a new field", go, ["\tprice", "\tStock int\n\tprice"], "mid"],
  ["a removed constant", go, ["\tClosed\n", ""], "high", "removes export `Closed`"],
  ["a changed helper", go, ["helper(a int)", "helper(a, b int)"], "low"],
  ["a function removed from a program", "package main\nfunc Run() {}\n", "package main\n", "low"],
]);

test("a Go function may move between the files of its package, but not out of it", () => {
  const levels = (path) =>
    classifyAll(
      [
        { path: "shop/a.go", before: "package a\nfunc A() {}", after: "package a" },
        { path, before: null, after: "package a\nfunc A() {}" },
      ],
      DEFAULTS,
    ).map(({ level }) => level);
  expect(levels("shop/b.go")).toEqual(["mid", "low"]);
  expect(levels("cart/b.go")).toEqual(["high", "mid"]);
});

table("internal/shop/item.go", [["a removed function", go, ["func Parse", "func parse"], "mid"]]);

const rs = `pub use crate::net::{Client, Server};

#[derive(Clone, Debug)]
pub struct Config<'a> { pub name: &'a str, retries: u8 }

pub enum Mode { Fast, Safe(u8) }

pub trait Store { fn get(&self, id: u32) -> Option<String>; }

impl<'a> Config<'a> {
    pub fn new(name: &String) -> Self { let _ = ('{', r#"" }"#); todo!() }
    pub(crate) fn inner(&self) {}
}

impl Default for Mode { fn default() -> Self { Mode::Fast } }

#[cfg(test)]
mod tests { pub fn sample() {} }
`;

// biome-ignore format: one case a line
table("src/lib.rs", [
  ["a narrowed visibility", rs, ["pub fn new", "pub(crate) fn new"], "high", "makes `Config.new` private"],
  ["a new parameter", rs, ["&String", "&String, port: u16"], "high", "adds a required parameter to `Config.new`"],
  ["a more general borrow", rs, ["name: &String", "mut label: &str"], "low"],
  ["a changed crate-only method", rs, ["inner(&self)", "inner(&self, a: u8)"], "low"],
  ["a new bound", "pub fn f<T: Clone>(a: T) {}", ["Clone", "Clone + Send"], "high", "restricts `f` with `Send`"],
  ["a bound moved to `where`", "pub fn f<T: Clone>(a: T) {}", "pub fn f<T>(a: T) where T: Clone {}", "low"],
  ["a dropped derive", rs, ["Clone, ", ""], "high", "removes implementation `Clone for Config`"],
  ["an impl turned into a derive", rs, rs.replace(/impl Default.*/, "").replace("pub enum", "#[derive(Default)]\npub enum"), "low"],
  ["a removed variant", rs, ["Fast, ", ""], "high", "removes public member `Mode.Fast`"],
  ["a new variant", rs, ["Fast, ", "Fast, Dry, "], "high", "adds `Mode.Dry` to an exhaustive type"],
  ["a required trait method", rs, ["<String>;", "<String>; fn put(&self);"], "high", "adds required member `Store.put`"],
  ["a provided trait method", rs, ["<String>;", "<String>; fn put(&self) {}"], "mid"],
  ["a dropped re-export", rs, [", Server", ""], "high", "removes export `Server`"],
  ["inline tests", rs, ["pub fn sample() {}", "#[test] fn a() { for i in 0..9 { if i > 1 { while x { if y { z() } } } } }"], "low", "changes tests"],
]);

const java = `package shop;

import java.util.List;

public class Cart<T> extends Base {
  public static final int LIMIT = 10;
  private final Map<String, List<T>> items = new HashMap<>();

  @Deprecated
  public List<T> add(final String id, int count) throws IOException { return null; }
  public void add(String id) { add(id, 1); }
  @Override public String toString() { return "}"; }
  void reset() {}

  public interface Listener { void changed(Cart<?> cart); }
  public enum State { OPEN, PAID; public boolean done() { return true; } }
}
`;

// biome-ignore format: one case a line
table("src/main/java/shop/Cart.java", [
  ["a removed overload", java, ["  public void add(String id) { add(id, 1); }\n", ""], "high", "removes an overload of `Cart.add`"],
  ["a new overload", java, ["  void reset", "  public void add(long id) {}\n  void reset"], "mid"],
  ["a retyped parameter", java, ["int count", "String count"], "high", "changes the type of parameter `count` of `Cart.add`"],
  ["a qualified name", java, ["List<T> add(final String id", "java.util.List<T> add(@Nonnull String key"], "low"],
  ["a removed override", java, ['  @Override public String toString() { return "}"; }\n', ""], "low"],
  ["a removed package method", java, ["  void reset() {}\n", ""], "low"],
  ["a removed constant", java, ["public static final int LIMIT", "private static final int LIMIT"], "high", "makes `Cart.LIMIT` private"],
  ["a first constructor with a parameter", java, ["  void reset", "  public Cart(int size) {}\n  void reset"], "high", "adds a required parameter to `Cart.Cart`"],
  ["an interface method", java, ["cart); }", "cart); void closed(); }"], "high", "adds required member `Cart.Listener.closed`"],
  ["a default method", java, ["cart); }", "cart); default void closed() {} }"], "mid"],
  ["a removed enum constant", java, ["OPEN, ", ""], "high", "removes public member `Cart.State.OPEN`"],
  ["a checked exception", java, ["(String id) {", "(String id) throws SQLException {"], "high", "restricts `Cart.add` with `throws SQLException`"],
  ["a class made final", java, ["public class", "public final class"], "high", "restricts `Cart` with `final`"],
  ["another package", java, ["package shop", "package store"], "high", "moves out of package `shop`"],
]);

const cs = `using System;
namespace Shop.Core
{
    public record Line(string Sku, int Count);
    public interface ICart { int Count { get; } Task<bool> PayAsync(decimal sum); }
    public class Cart : ICart
    {
        #region State
        public string Path { get; set; } = @"C:\\";
        #endregion
        [Obsolete("}")]
        public async Task<bool> PayAsync(decimal sum) => await Bank.Pay(sum);
        public (int, string) Find<T>(T key) where T : class { return (1, ""); }
        internal void Reset() {}
    }
}
`;

// biome-ignore format: one case a line
table("Shop/Cart.cs", [
  ["a required parameter", cs, ["T key", "T key, int depth"], "high", "adds a required parameter to `Cart.Find`"],
  ["an optional parameter", cs, ["T key", "T key, CancellationToken token = default"], "low"],
  ["a removed setter", cs, ["get; set;", "get; private set;"], "high", "removes public member `Cart.Path.set`"],
  ["a retyped property", cs, ["string Path", "Uri Path"], "high", "changes the type of `Cart.Path`"],
  ["a record's new field", cs, ["int Count)", "int Count, int Tax)"], "high", "adds a required parameter to `Line.Line`"],
  ["an interface property", cs, ["{ get; } Task", "{ get; } int Tax { get; } Task"], "high", "adds required member `ICart.Tax`"],
  ["a removed internal method", cs, ["internal void Reset() {}", ""], "low"],
  ["dropping async", cs, ["async Task<bool> PayAsync(decimal sum) => await", "Task<bool> PayAsync(decimal sum) =>"], "low"],
  ["a file-scoped namespace", cs, cs.replace("Core\n{", "Core;").replace(/\}\n$/, ""), "low", COSMETIC],
]);

// biome-ignore format: one case a line
table("lib/cart.rb", [
  ["a comment", "def a\n  1\nend\n", "# Breaking\ndef a\n  1\nend\n", "low", COSMETIC],
  ["new logic", null, "def a(list)\n  list.map do |x|\n    if x > 1 then x * 2 elsif x < 0 then 0 else x end\n  end.sort\nend\n", "mid"],
]);
