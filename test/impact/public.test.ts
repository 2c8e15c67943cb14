/** What counts as a package's public API, in each language. */
import { project } from "./project.ts";

const PARSE = "export function parse(text: string): Tree { return build(text) }\n";
const npm = {
  "package.json": JSON.stringify({
    name: "shop",
    exports: {
      ".": { types: "./dist/index.d.ts", import: "./dist/index.mjs" },
      "./node": "./dist/esm/node.js",
      "./plugins/*": "./dist/plugins/*.js",
    },
  }),
  "src/index.ts": `export * from "./parse.js"; export { send as post } from "./net"; export * as text from "./text";
import { cart } from "@/cart"; export { cart }; export type { User, Options, Hook } from "./types";`,
  "src/parse.ts": PARSE,
  "src/tree.ts": "export interface Tree { size: number }\nexport interface Scratch { at: number }\n",
  "src/net/index.ts": "export function send(a) {}\nexport function retry(a) {}\n",
  "src/text.ts": "export function pad(a) {}\n/**\n * @internal\n */\nexport function trim(a) {}\n",
  "src/cart.ts": "export function cart(a) {}\n",
  "src/node.ts": "export function listen(a) {}\n",
  "src/plugins/log.ts": "export function log(a) {}\n",
  "src/helper.ts": "export function help(a) {}\n",
  "src/types.ts": `export interface User { name: string; tags: Record<string, Tag> }
export interface Options { retries: number }
export interface Hook { all: Array<(user: User) => void> }`,
  "packages/tools/package.json": '{"name": "tools", "private": true, "main": "src/index.ts"}',
  "packages/tools/src/index.ts": "export function go(a) {}\n",
  "packages/web/examples/app.ts": "export function app(a) {}\n",
  "scripts/release.ts": "export function release(a) {}\n",
};
const required = ["(a)", "(a, b)"];

// biome-ignore format: one case a line
project("npm", npm, [
  ["a signature behind a wildcard", { "src/parse.ts": ["string", "string, strict: boolean"] }, "breaking"],
  ["one behind a renaming re-export", { "src/net/index.ts": ["send(a)", "send(a, b)"] }, "breaking"],
  ["one beside it that is not re-exported", { "src/net/index.ts": ["retry(a)", "retry(a, b)"] }, "mid"],
  ["one in a namespace", { "src/text.ts": ["pad(a)", "pad(a, b)"] }, "breaking"],
  ["one marked internal", { "src/text.ts": ["trim(a)", "trim(a, b)"] }, "mid"],
  ["one imported by an alias and exported", { "src/cart.ts": required }, "breaking"],
  ["one in a second entry point", { "src/node.ts": required }, "breaking"],
  ["one under a pattern", { "src/plugins/log.ts": required }, "breaking"],
  ["one that no entry point reaches", { "src/helper.ts": required }, "mid", "adds a required parameter to `help` in an internal module"],
  ["one in an unpublished package", { "packages/tools/src/index.ts": required }, "high"],
  ["one in a script", { "scripts/release.ts": required }, "high"],
  ["an example below the root", { "packages/web/examples/app.ts": null }, "low", "removes an example"],
  ["a field of a type that is only returned", { "src/tree.ts": ["size", "length"] }, "breaking"],
  ["a field of a type that users never meet", { "src/tree.ts": ["at:", "index:"] }, "mid"],
  ["a private module that moves", { "src/lib/helper.ts": { from: "src/helper.ts" } }, "mid"],
  ["a re-exported module that moves", { "src/lib/parse.ts": { from: "src/parse.ts" }, "src/index.ts": ["./parse", "./lib/parse"] }, "mid"],
  ["an entry point that moves", { "src/plugins/logs.ts": { from: "src/plugins/log.ts" } }, "breaking"],
  ["a function that moves and changes", { "src/parse.ts": null, "src/read.ts": PARSE.replace("string", "number"), "src/index.ts": ["./parse", "./read"] }, "breaking", "changes the type of parameter `text` of `parse`"],
  ["a wildcard spelled out", { "src/index.ts": ["export * from", "export { parse } from"] }, "mid"],
  ["a wildcard dropped", { "src/index.ts": ['export * from "./parse.js";', ""] }, "breaking"],
  ["a field made optional", { "src/types.ts": ["name:", "name?:"] }, "breaking", "makes `User.name` optional"],
  ["a field made unknown", { "src/types.ts": ["name: string", "name: unknown"] }, "breaking", "widens the type of `User.name`"],
  ["a field that may be null", { "src/types.ts": ["name: string", "name: string | null"] }, "breaking"],
  ["an option made optional", { "src/types.ts": ["retries:", "retries?:"] }, "low"],
  ["a computed type", { "src/types.ts": ["Record<string, Tag>", "Readonly<Tags>"] }, "mid"],
  ["a callback's parameter renamed", { "src/types.ts": ["(user:", "(person:"] }, "low"],
  ["a small new export", { "src/parse.ts": `${PARSE}export const isEmpty = (tree) => !tree.size` }, "mid", "adds public `isEmpty`"],
]);

// biome-ignore format: one case a line
project("CommonJS", { "package.json": '{"name": "a", "main": "index.js"}', "index.js": 'module.exports = require("./lib/a")', "lib/a.js": "exports.go = function (a) {}", "lib/b.js": "exports.go = function (a) {}" }, [
  ["a function that the entry point passes on", { "lib/a.js": required }, "breaking"],
  ["one that it does not", { "lib/b.js": required }, "mid"],
]);

const GET = "def get(path, *, timeout=5, **kw): pass\n";
const python = {
  "pyproject.toml": '[project]\nname = "shop"\n',
  "src/shop/__init__.py": "from requests import Session\nfrom ._core import connect\nfrom shop.http import get\n",
  "src/shop/_core.py": "def connect(a): pass\ndef retry(a): pass\n",
  "src/shop/http.py": GET,
  "src/shop/base.py": "class Base:\n    def save(self): pass\n",
  "src/shop/cart.py":
    "from .base import Base\nclass Cart(Base):\n    def save(self): pass\n    def pay(self): pass\ndef total(a): pass\n",
  "src/shop/utils.py": "def pad(a): pass\n",
  "src/shop/cli.py": 'def main(a):\n    parser.add_argument("-q", "--quiet")\n',
};

// biome-ignore format: one case a line
project("Python", python, [
  ["a keyword removed beside **kw", { "src/shop/http.py": ["*, timeout=5, ", ""] }, "breaking", "removes parameter `timeout` from `get`"],
  ["a re-exported function of a private module", { "src/shop/_core.py": ["connect(a)", "connect(a, b)"] }, "breaking"],
  ["another function there", { "src/shop/_core.py": ["retry(a)", "retry(a, b)"] }, "mid"],
  ["a private module that moves", { "src/shop/_net.py": { from: "src/shop/_core.py" }, "src/shop/__init__.py": ["_core", "_net"] }, "mid"],
  ["a public module that moves", { "src/shop/basket.py": { from: "src/shop/cart.py" } }, "breaking"],
  ["one whose names its package still offers", { "src/shop/web.py": { from: "src/shop/http.py" }, "src/shop/__init__.py": ["http", "web"] }, "mid"],
  ["a function that moves and changes", { "src/shop/http.py": "from ._web import get\n", "src/shop/_web.py": GET.replace("path", "url") }, "breaking"],
  ["a helper that the package leaves out", { "src/shop/utils.py": required }, "mid"],
  ["another package's name dropped", { "src/shop/__init__.py": ["from requests import Session\n", ""] }, "low"],
  ["a first __all__", { "src/shop/cart.py": ["class", '__all__ = ["Cart"]\nclass'] }, "low"],
  ["an override removed", { "src/shop/cart.py": ["    def save(self): pass\n", ""] }, "low"],
  ["a method removed", { "src/shop/cart.py": ["    def pay(self): pass\n", ""] }, "breaking"],
  ["a base class removed", { "src/shop/cart.py": ["(Base)", ""] }, "breaking"],
  ["a function of the command line", { "src/shop/cli.py": required }, "mid"],
  ["an option removed", { "src/shop/cli.py": ["--quiet", "--silent"] }, "breaking", "removes option `--quiet`"],
  ["an option that moves", { "src/shop/cli.py": "def main(a): pass\n", "src/shop/_args.py": python["src/shop/cli.py"] }, "low"],
]);

const CELL = "#[derive(Clone)]\npub struct Cell { pub text: String }\nimpl Cell { pub fn new() -> Cell { todo!() } }\n";
const rust = {
  "Cargo.toml": '[package]\nname = "shop"\n',
  "src/lib.rs":
    "pub mod buffer;\npub mod test;\nmod inner;\n#[cfg(test)]\nmod tests;\npub use inner::{Open as Shown};\n",
  "src/buffer.rs": `${CELL}pub enum Mode { Fast }\npub trait Styled<'a, T> {}\npub fn flush() -> Result<(), io::Error> { todo!() }\nimpl Iterator for Cell { type Item = u8; }\n`,
  "src/inner.rs":
    "pub struct Open { pub a: u8 }\npub fn shut(a: u8) {}\n#[macro_export]\nmacro_rules! cells { () => {} }\n",
  "src/test.rs": "pub fn backend(a: u8) {}\n",
  "src/tests.rs": "#[test]\nfn works() {}\n",
  "xtask2/Cargo.toml": '[package]\nname = "x"\npublish = false\n',
  "xtask2/src/lib.rs": "pub fn go(a: u8) {}\n",
  "tool2/Cargo.toml": '[package]\nname = "y"\n',
  "tool2/src/main.rs": "pub mod args;\n",
  "tool2/src/args.rs": "pub fn go(a: u8) {}\n",
};
const moved = (text, use = "Cell") => ({
  "src/buffer.rs": [CELL, `mod cell;\npub use cell::${use};\n`],
  "src/buffer/cell.rs": text,
});

// biome-ignore format: one case a line
project("Rust", rust, [
  ["a type moved behind pub use", moved(CELL), "mid"],
  ["one moved behind a wildcard", moved(CELL, "*"), "mid"],
  ["one moved under another name", moved(CELL.replaceAll("Cell", "Slot"), "Slot as Cell"), "mid"],
  ["one that loses a method as it moves", moved(CELL.replace("pub fn", "fn")), "breaking", "makes `Cell.new` private"],
  ["one that loses a derive as it moves", moved(CELL.replace("Clone", "Debug")), "breaking", "removes implementation `Clone for Cell`"],
  ["a module that another crate now supplies", { "src/buffer.rs": null, "src/lib.rs": ["pub mod buffer", "pub use shop_core::buffer"] }, "mid"],
  ["a module made private", { "src/lib.rs": ["pub mod buffer", "mod buffer"] }, "breaking"],
  ["a result respelled", { "src/buffer.rs": ["Result<(), io::Error>", "io::Result<()>"] }, "low"],
  ["a type respelled as Self", { "src/buffer.rs": ["-> Cell", "-> Self"] }, "low"],
  ["a struct made non-exhaustive", { "src/buffer.rs": ["pub struct", "#[non_exhaustive]\npub struct"] }, "breaking"],
  ["an enum made non-exhaustive", { "src/buffer.rs": ["pub enum", "#[non_exhaustive]\npub enum"] }, "breaking", "restricts `Mode` with `non_exhaustive`"],
  ["a trait's lifetime removed", { "src/buffer.rs": ["<'a, T>", "<T>"] }, "breaking", "changes the type parameters of `Styled`"],
  ["a type parameter with a default", { "src/buffer.rs": ["<'a, T>", "<'a, T, U = T>"] }, "low"],
  ["an associated type", { "src/buffer.rs": ["Item = u8", "Item = char"] }, "breaking"],
  ["a field hidden behind a method", { "src/buffer.rs": ["pub text: String }\nimpl Cell {", "text: String }\nimpl Cell { pub fn text(&self) {}"] }, "breaking"],
  ["a public module named test.rs", { "src/test.rs": ["u8", "char"] }, "breaking"],
  ["a module of tests", { "src/tests.rs": ["works", "holds"] }, "low", "changes tests"],
  ["a re-exported type of a private module", { "src/inner.rs": ["pub a", "pub b"] }, "breaking"],
  ["a function there", { "src/inner.rs": ["shut(a: u8)", "shut()"] }, "mid"],
  ["an exported macro there", { "src/inner.rs": ["cells", "rows"] }, "breaking"],
  ["a private module that moves", { "src/hidden.rs": { from: "src/inner.rs" }, "src/lib.rs": rust["src/lib.rs"].replaceAll("inner", "hidden") }, "mid"],
  ["an unpublished crate", { "xtask2/src/lib.rs": ["u8", "char"] }, "high"],
  ["a program's module", { "tool2/src/args.rs": ["u8", "char"] }, "high"],
]);

const ITEM = "package shop\ntype Item struct {\n\tName string\n\tOn func(id int)\n}\n";

// biome-ignore format: one case a line
project("Go", { "item.go": ITEM, "internal/a/item.go": ITEM, "cmd/main.go": "package main\nfunc Run() {}\n" }, [
  ["a field that becomes a method", { "item.go": 'package shop\ntype Item struct {\n\tOn func(id int)\n}\nfunc (i Item) Name() string { return "" }\n' }, "breaking", "turns `Item.Name` into a method"],
  ["a callback's parameter renamed", { "item.go": ["id int", "key int"] }, "low"],
  ["a type that moves behind an alias", { "item.go": "package shop\ntype Item = core.Item\n", "core/item.go": ITEM }, "mid"],
  ["an internal package that moves", { "internal/b/item.go": { from: "internal/a/item.go" } }, "mid"],
  ["a program that moves", { "cmd/shop/main.go": { from: "cmd/main.go" } }, "mid"],
  ["a package that moves", { "shop/item.go": { from: "item.go" } }, "breaking"],
]);

// biome-ignore format: one case a line
project("Java and C#", { "src/main/java/com/example/A.java": "package com.example;\npublic class A { public void f() {} }", "Shop/A.cs": "namespace Shop;\npublic class A {}" }, [
  ["a method in a package named example", { "src/main/java/com/example/A.java": ["f()", "g()"] }, "breaking"],
  ["a C# file that moves", { "Shop/Core/A.cs": { from: "Shop/A.cs" } }, "mid"],
]);

const CART = "lib/shop/cart.rb";
const ruby = {
  "lib/shop.rb": 'require "shop/cart"\n',
  "app/models/user.rb": "class User\n  def name; end\nend\n",
  [CART]: `module Shop
  class Cart < Base
    LIMIT = 10
    attr_accessor :owner

    def initialize(owner, currency: :eur)
      @text = run(<<~SQL, 1)
        if def end
      SQL
      @kind = self.class if owner
      while busy? do wait end
    end

    def add(item, count = 1, note: nil, **options, &block)
      total = if item then "#{item["end"]}" else /end#/ end
      items.each do |each|
        next unless each
      end
    end

    def empty? = items.none?
    def [](index); end
    def label=(text); end
    def to_s; "cart"; end

    class << self
      def load path
      end
    end

    # @api private
    def reset(hard); end

    private

    def recount(a); end
  end
end
`,
};

// biome-ignore format: one case a line
project("Ruby", ruby, [
  ["a renamed method", { [CART]: ["def add", "def put"] }, "breaking", "removes public method `Shop.Cart.add`"],
  ["an endless method removed", { [CART]: ["def empty? = items.none?", ""] }, "breaking", "removes public method `Shop.Cart.empty?`"],
  ["an operator removed", { [CART]: ["def [](index); end", ""] }, "breaking"],
  ["a setter removed", { [CART]: ["def label=(text); end", ""] }, "breaking", "removes public method `Shop.Cart.label=`"],
  ["a required parameter", { [CART]: ["item, count", "item, size, count"] }, "breaking"],
  ["a required keyword", { [CART]: ["currency: :eur", "currency:"] }, "breaking"],
  ["a renamed keyword", { [CART]: ["note:", "remark:"] }, "breaking"],
  ["a class method's parameter", { [CART]: ["load path", "load path, mode"] }, "breaking", "adds a required parameter to `Shop.Cart.self.load`"],
  ["a writer removed", { [CART]: ["attr_accessor", "attr_reader"] }, "breaking"],
  ["a constant removed", { [CART]: ["LIMIT = 10", ""] }, "breaking"],
  ["a method made private", { [CART]: ["def add", "private def add"] }, "breaking", "makes `Shop.Cart.add` private"],
  ["one made private by name", { [CART]: ["    private\n", "    private :empty?\n    private\n"] }, "breaking"],
  ["a renamed positional parameter", { [CART]: ["(item,", "(thing,"] }, "low"],
  ["an optional keyword", { [CART]: ["note: nil", "note: nil, tax: 0"] }, "low"],
  ["an old name kept as an alias", { [CART]: ["def empty? = items.none?", "def none? = items.none?\n    alias empty? none?"] }, "mid"],
  ["a private method", { [CART]: ["recount(a)", "count(a, b)"] }, "low"],
  ["one documented as private", { [CART]: ["reset(hard)", "reset"] }, "mid"],
  ["to_s removed", { [CART]: ['def to_s; "cart"; end', ""] }, "low"],
  ["a class method written the other way", { [CART]: ["class << self\n      def load path\n      end\n    end", "def self.load(path)\n    end"] }, "low"],
  ["a class that moves to another file", { [CART]: "", "lib/shop/basket.rb": ruby[CART] }, "mid"],
  ["an inner file that moves", { "lib/shop/core/cart.rb": { from: CART } }, "mid"],
  ["the file that users require moving", { "lib/store.rb": { from: "lib/shop.rb" } }, "breaking"],
  ["a method of an application", { "app/models/user.rb": ["name", "title"] }, "mid"],
]);
