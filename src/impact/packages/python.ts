/** A Python package offers its modules whose names have no leading underscore, and what they take from the others. */
import type { Packaging } from "../code/outline.ts";
import { firstThere, folderOf, foldersOf, importPath, joined, type Tree } from "../project.ts";
import { isPrivate, manifestOf } from "./manifest.ts";

/** A package's command line is run, and not imported. */
const PRIVATE = /(?:^|\/)(?:_(?!_init__)|(?:internal|compat|cli)(?:\/|$))/;

const HELPERS = /[/_](?:utils?|helpers?)(?:\.py$|\/)/;

const moduleAt = (tree: Tree, stem: string): string | undefined =>
  firstThere(tree, [`${stem}.py`, joined(stem, "__init__.py"), `${stem}.pyi`]);

const nameOf = (stem: string): string => stem.replace(/^(?:.*\/)?src\//, "");

export const pythonPackaging: Packaging = {
  isPublished(tree, path) {
    const manifest = ["project>name", "tool>poetry>name", "tool>poetry>package-mode"]
      .values()
      .map((key) => manifestOf(tree, path, "pyproject.toml", key))
      .find(Boolean);
    return !manifest || !isPrivate(manifest);
  },
  entryPoints(tree, path, outline) {
    const stems = [importPath(path), ...foldersOf(path).map((folder) => folder.slice(0, -1))];
    const files = new Map<string, string>();
    for (const stem of stems.filter((each) => each && !PRIVATE.test(nameOf(each)))) {
      const file = stem === stems[0] && tree.text(path) !== undefined ? path : moduleAt(tree, stem);
      if (file) files.set(nameOf(stem), file);
    }
    // Where a package picks out its API, the helpers that it leaves out are its own.
    const top = [...files.values()].at(-1);
    if (top && top !== path && HELPERS.test(path) && !outline(path).has("__all__")) {
      const picks = outline(top)
        .values()
        .some(({ exposed }) => exposed[0]?.from);
      if (picks) files.delete(nameOf(importPath(path)));
    }
    return files;
  },
  resolve(tree, path, module) {
    const dots = module.search(/[^.]|$/);
    const tail = module.slice(dots).replaceAll(".", "/");
    if (dots > 0) return moduleAt(tree, joined(folderOf(path), "../".repeat(dots - 1), tail));
    const top = foldersOf(path).findLast((folder) => `/${folder}`.endsWith(`/${tail.split("/")[0]}/`));
    return top && moduleAt(tree, joined(top, "..", tail));
  },
};
