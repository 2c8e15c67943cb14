/** How checkouts belong together: linked worktrees and submodules. */
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { listFolder, pathWithin, readText } from "../system/files.ts";
import { type Checkout, findCheckout } from "./checkout.ts";

/** The work tree that the others were added to. It is the given one if there is none, as beside a bare repository. */
export function mainCheckout(checkout: Checkout): Checkout {
  const { commonDir } = checkout;
  return basename(commonDir) === ".git" ? { root: dirname(commonDir), gitDir: commonDir, commonDir } : checkout;
}

/** Every work tree that still exists. Git's folder does not lead to that of a submodule, so known `roots` are tried too. */
export function workTrees(commonDir: string, roots: string[]): Checkout[] {
  const linked = listFolder(join(commonDir, "worktrees")).flatMap((name) => {
    const folder = join(commonDir, "worktrees", name);
    const pointer = readText(join(folder, "gitdir"))?.trim();
    return pointer ? [dirname(resolve(folder, pointer))] : [];
  });
  const found = [...roots.filter(isAbsolute), dirname(commonDir), ...linked].map(findCheckout);
  const ours = found.filter((checkout): checkout is Checkout => checkout?.commonDir === commonDir);
  return [...new Map(ours.map((checkout) => [checkout.root, checkout])).values()];
}

/** The checkout whose submodule this is. A repository that merely lies inside another has none. */
export function superproject({ root, commonDir }: Checkout): Checkout | undefined {
  const outer = findCheckout(dirname(root));
  return outer && pathWithin(outer.commonDir, commonDir) ? outer : undefined;
}
