/** A crate offers the modules that a chain of `pub mod` leads to from its `lib.rs`, and what they `pub use`. */
import type { Packaging } from "../code/outline.ts";
import { firstThere, folderOf, importPath, joined, type Tree } from "../project.ts";
import { isPrivate, manifestOf } from "./manifest.ts";

const crateOf = (tree: Tree, path: string) => manifestOf(tree, path, "Cargo.toml", "package>name");

function rootOf(tree: Tree, path: string): string {
  const crate = crateOf(tree, path);
  if (crate) return joined(crate.folder, crate.entries.get("lib>path") ?? "src/lib.rs");
  return `${path.match(/^(?:.*\/)?src\//)?.[0] ?? folderOf(path)}lib.rs`;
}

/** A file's module, as the names after `crate::`. */
const namesOf = (root: string, path: string): string[] =>
  path === root ? [] : importPath(path).slice(folderOf(root).length).split("/");

function moduleAt(tree: Tree, root: string, names: string[]): string | undefined {
  const stem = folderOf(root) + names.join("/");
  return firstThere(tree, names.length > 0 ? [`${stem}.rs`, `${stem}/mod.rs`] : [root]);
}

export const cargoPackaging: Packaging = {
  isPublished(tree, path) {
    const [crate, root] = [crateOf(tree, path), rootOf(tree, path)];
    if (crate && (isPrivate(crate) || !path.startsWith(folderOf(root)))) return false;
    const isProgram = /(?:^|\/)(?:main\.rs$|bin\/)/.test(path);
    return !isProgram && firstThere(tree, [root, `${folderOf(root)}main.rs`]) !== `${folderOf(root)}main.rs`;
  },
  entryPoints(tree, path, outline) {
    const root = rootOf(tree, path);
    const names = namesOf(root, path);
    const chain = [[], ...names.map((_, index) => names.slice(0, index + 1))];
    const found = chain.map((each) => moduleAt(tree, root, each));
    const files = new Map<string, string | null>();
    for (const [depth, file] of found.entries()) {
      const parent = found[depth - 1];
      const entry = parent ? outline(parent).get(names[depth - 1] ?? "") : undefined;
      const modules = entry?.declarations.filter(({ from, kind }) => !from && kind !== "function") ?? [];
      const isTest =
        !entry &&
        parent &&
        new RegExp(`\\bmod ${RegExp.escape(names[depth - 1] ?? "")};`).test(tree.text(parent) ?? "");
      if (isTest || (modules.length > 0 && !modules.some(({ exposed }) => exposed))) break;
      // A module that is exported but has no file is written inline, or is another crate's.
      if (!file && entry?.exposed.length) for (const each of chain.slice(depth)) files.set(each.join("::"), null);
      if (file) files.set(names.slice(0, depth).join("::"), file);
    }
    return files;
  },
  resolve(tree, path, module) {
    const root = rootOf(tree, path);
    let names = namesOf(root, path);
    for (const part of module.split("::").filter((each) => each && each !== "self"))
      names = part === "crate" ? [] : part === "super" ? names.slice(0, -1) : [...names, part];
    return moduleAt(tree, root, names);
  },
};
