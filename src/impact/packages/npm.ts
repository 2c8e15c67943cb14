/** An npm package offers what the entry points of its `package.json` export. */
import type { Packaging } from "../code/outline.ts";
import { firstThere, folderOf, importPath, joined, type Tree } from "../project.ts";
import { isPrivate, type Manifest, manifestOf } from "./manifest.ts";

const EXTENSION = /(?:\.(?:d|min|esm?|cjs|umd))*\.[cm]?[jt]sx?$/;
const TARGET = /^(?:publishConfig>)?(?:exports(?:>(\.[^>]*))?(?:>|$)|(?:main|module|types|typings|source)$)/;
const BUILT = /^(?:dist|build|out)\//;

const packageOf = (tree: Tree, path: string) =>
  manifestOf(tree, path, "package.json", "name") ?? manifestOf(tree, path, "package.json", "private");

/** Most modules have the extension of `like`, a file of the same package, and each guess costs a look-up. */
function moduleAt(tree: Tree, stems: string[], like: string): string | undefined {
  const filesFor = (extensions: string[]) =>
    stems.flatMap((stem) => [stem, joined(stem, "index")].flatMap((each) => extensions.map((end) => each + end)));
  const likely = filesFor([like.slice(like.lastIndexOf("."))]);
  const all = () =>
    filesFor([like.slice(like.lastIndexOf(".")), ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".d.ts"]);
  if (likely.filter(tree.isAwaited).length > 0) return undefined;
  // An earlier stem is the better guess, whatever its extension.
  return (stems.length === 1 ? firstThere(tree, likely) : undefined) ?? firstThere(tree, all());
}

/** Entry points by subpath, without their extensions. Most name built files. */
function targetsOf({ entries }: Manifest): Map<string, Set<string>> {
  const targets = new Map<string, Set<string>>();
  for (const [key, target] of entries) {
    const match = TARGET.exec(key);
    const isCode = EXTENSION.test(target) || !/\.\w+$|^null$/.test(target);
    if (match && isCode) targets.getOrInsert(match[1] ?? ".", new Set()).add(joined(target.replace(EXTENSION, "")));
  }
  return targets;
}

/** The source of `dist/esm/a/b` has its name less a folder or two. What holds a wildcard must stay. */
function tailsOf(target: string): string[] {
  const parts = target.split("/");
  const holder = target.includes("*") ? Math.max(1, parts.findIndex((part) => part.includes("*")) - 1) : 2;
  return parts.slice(0, holder + 1).map((_, index) => parts.slice(index).join("/"));
}

/** The entry points that have their source in `source`, which is a folder at the top of the package. */
function entryPointsIn(tree: Tree, manifest: Manifest, source: string, path: string): Map<string, string> {
  const files = new Map<string, string>();
  const own = path.replace(EXTENSION, "");
  for (const [subpath, targets] of targetsOf(manifest)) {
    // A bundler may call its output anything, and then the subpath is the better guide.
    const tails = [...[...targets].flatMap(tailsOf), ...(subpath === "." ? ["index", "main"] : [subpath])];
    const stems = [source, ""].flatMap((folder) =>
      [...new Set(tails)].flatMap((tail) => (BUILT.test(tail) ? [] : joined(manifest.folder, folder, tail))),
    );
    const matches = (stem: string) => new Bun.Glob(stem.replace(/\/\*$/, "/**").replace("/*/", "/**/")).match(own);
    const file = subpath.includes("*") ? stems.some(matches) && path : moduleAt(tree, stems, path);
    if (file) files.set(subpath.includes("*") ? importPath(path) : subpath, file);
  }
  return files;
}

export const npmPackaging: Packaging = {
  isPublished(tree, path) {
    const manifest = packageOf(tree, path);
    if (!manifest) return true;
    const isProgram = manifest.entries.keys().some((key) => /^bin(?:>|$)/.test(key));
    return !isPrivate(manifest) && !(isProgram && targetsOf(manifest).size === 0);
  },
  entryPoints(tree, path) {
    const manifest = packageOf(tree, path);
    const top = folderOf(path.slice(manifest?.folder.length)).replace(/\/.*/, "");
    for (const source of manifest ? new Set([top, "src"]) : []) {
      const files = entryPointsIn(tree, manifest as Manifest, source, path);
      if (files.size > 0) return files;
    }
    // With no entry point that can be found, any file may be imported.
    return new Map([[importPath(path), path]]);
  },
  resolve(tree, path, module) {
    const stem = module.replace(/\.[cm]?[jt]sx?$/, "");
    if (module[0] === ".") return moduleAt(tree, [joined(folderOf(path), stem)], path);
    const aliased = stem.match(/^(?:[@~]|src)\/(.*)/)?.[1];
    return aliased && moduleAt(tree, [joined(packageOf(tree, path)?.folder ?? "", "src", aliased)], path);
  },
};
