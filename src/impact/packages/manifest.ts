import { type Entries, readSides } from "../data/entries.ts";
import { foldersOf, plain, type Tree } from "../project.ts";

export interface Manifest {
  /** With its slash. */
  folder: string;
  entries: Entries;
}

const manifests = new WeakMap<Tree, Map<string, Entries | undefined>>();

/** The nearest manifest of that name above a file which has `key`, and so describes a package. */
export function manifestOf(tree: Tree, path: string, name: string, key: string): Manifest | undefined {
  for (const folder of foldersOf(path)) {
    const entries = manifests.getOrInsert(tree, new Map()).getOrInsertComputed(folder + name, (file) => {
      const text = tree.text(file);
      return text ? readSides(file, { before: null, after: plain(text) })?.[1] : undefined;
    });
    if (entries?.has(key)) return { folder, entries };
  }
  return undefined;
}

/** Whether a package says that it is never published. */
export function isPrivate({ folder, entries }: Manifest): boolean {
  if (entries.get("private") === "true") {
    // A library may keep its root private and publish a copy of it from the build's folder.
    return folder !== "" || !entries.has("files");
  }
  return (
    entries.get("package>publish") === "false" ||
    entries.get("publish_to") === "none" ||
    entries.get("tool>poetry>package-mode") === "false" ||
    entries.get("tool>uv>package") === "false" ||
    !!entries.get("project>classifiers")?.includes("Private :: Do Not Upload")
  );
}
