import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { readText, realPath } from "../system/files.ts";

/**
 * `jj workspace add` makes a folder that git knows nothing of: its `.jj/repo` is a file that names the main workspace's.
 * What is written there is committed to that one's repository, so a folder in it counts as the same folder there.
 */
export function inMainWorkspace(folder: string): string {
  for (let root = folder; dirname(root) !== root && !existsSync(join(root, ".git")); root = dirname(root)) {
    const pointer = join(root, ".jj/repo");
    if (!existsSync(pointer) || !statSync(pointer).isFile()) continue;
    return join(realPath(resolve(root, ".jj", readText(pointer)?.trim() ?? "", "../..")), relative(root, folder));
  }
  return folder;
}
