import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse } from "node:path";
import { gitPath } from "../git/spelling.ts";
import { type EventWorkspace, Workspaces } from "../runtime/workspaces.ts";
import type { Context } from "../system/context.ts";
import { realPath } from "../system/files.ts";
import { portable, resolveFrom } from "./paths.ts";

/** Workspaces for a transcript's folders. One that is gone or is another machine's has no checkout: it may have been its own. */
export class PastWorkspaces extends Workspaces {
  readonly #context: Context;
  readonly #elsewhere: EventWorkspace;
  readonly #folders = new Map<string, EventWorkspace & { real: string; exists: boolean }>();

  /** `elsewhere` is the folder whose settings hold for what was recorded in a folder that is in no checkout here. */
  constructor(context: Context, variables: Record<string, string>, elsewhere = parse(context.cwd).root) {
    super(context);
    this.#context = context;
    this.#elsewhere = { ...this.at(elsewhere, variables), checkout: undefined };
    this.everywhere.push(this.#elsewhere.config);
  }

  override absolute = resolveFrom;

  folder(path: string): EventWorkspace & { real: string } {
    return this.#folders.getOrInsertComputed(path, () => {
      const exists = isAbsolute(path) && this.#folders.get(dirname(path))?.exists !== false && existsSync(path);
      if (!exists && isAbsolute(path) && dirname(path) !== path) {
        // Asking the system to resolve a missing path costs an exception for each of its parts.
        const parent = this.folder(dirname(path));
        return { ...parent, checkout: undefined, real: join(parent.real, basename(path)), exists };
      }
      const here = exists ? this.at(path, this.#elsewhere.variables) : undefined;
      return {
        ...(here?.checkout ? here : this.#elsewhere),
        real: exists ? this.countedAs(realPath(path)) : path,
        exists,
      };
    });
  }

  protected override of(file: string, variables: Record<string, string>) {
    const workspace = this.folder(dirname(file));
    const real = join(workspace.real, basename(file));
    if (!workspace.checkout) return { workspace, path: isAbsolute(file) ? portable(real) : file };
    return existsSync(file)
      ? super.of(file, variables)
      : { workspace, path: gitPath(this.#context, workspace.checkout, real) ?? file };
  }
}
