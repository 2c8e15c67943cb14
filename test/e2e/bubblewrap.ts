import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { findTool } from "../support/sandbox.ts";

function need(name) {
  const path = findTool(name);
  if (!path) throw new Error(`The sandbox tests need ${name}`);
  return path;
}

/** The start of a command that can write only in some folders. `flags` are more of bubblewrap's. */
export const writingOnly = (folders, flags = []) => [
  ...[need("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev"],
  ...folders.flatMap((folder) => ["--bind", folder, folder]),
  ...flags,
];

/** Puts on a sandbox's PATH what the assistants build their own sandboxes from. */
export function withSandboxTools(sandbox) {
  const folder = join(sandbox.root, "sandbox-tools");
  mkdirSync(folder);
  for (const name of ["bwrap", "socat"]) symlinkSync(need(name), join(folder, name));
  sandbox.env.PATH += `:${folder}`;
  return sandbox;
}
