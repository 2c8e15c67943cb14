/** Says where on this machine a transcript's folders and files are, and which settings hold there. */
import { existsSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Edit } from "../model/call.ts";
import type { Redact } from "../redact/redact.ts";
import { Workspaces } from "../runtime/workspaces.ts";
import type { PreparedEdit } from "../store/edits.ts";
import { prepareEdit } from "../store/edits.ts";
import { withTags } from "../store/fingerprints.ts";
import type { Context } from "../system/context.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { isLocal, portable, resolveFrom } from "./paths.ts";

export interface Site {
  /** Absent outside a checkout, and for a folder that is gone, which may have been a checkout of its own. */
  checkout?: Checkout;
  config: Config;
}

interface Folder extends Site {
  real: string;
  exists: boolean;
}

export interface PlacedEdit {
  checkout?: Checkout;
  edit: PreparedEdit;
}

export class Sites {
  readonly #places: Workspaces;
  readonly #elsewhere: Config;
  readonly #folders = new Map<string, Folder>();
  readonly #redactors = new Map<Config, Map<Config, Redact>>();

  /** `elsewhere` is the folder whose settings hold for what was recorded in a folder that is in no checkout here. */
  constructor(
    context: Context,
    private readonly variables: Record<string, string>,
    elsewhere = parse(context.cwd).root,
  ) {
    this.#places = new Workspaces(context);
    this.#elsewhere = this.#places.at(elsewhere, variables).config;
  }

  folder(path: string): Folder {
    return this.#folders.getOrInsertComputed(path, () => {
      const exists = isLocal(path) && this.#folders.get(dirname(path))?.exists !== false && existsSync(path);
      if (!exists && isLocal(path) && dirname(path) !== path) {
        // Asking the system to resolve a missing path costs an exception for each of its parts.
        const { config, real } = this.folder(dirname(path));
        return { config, real: join(real, basename(path)), exists };
      }
      const place = exists ? this.#places.at(path, this.variables) : undefined;
      const config = place?.checkout ? place.config : this.#elsewhere;
      return { config, checkout: place?.checkout, real: exists ? realPath(path) : path, exists };
    });
  }

  /** With its path relative to the checkout, or absolute if it has none. */
  file(path: string): Site & { path: string } {
    const { checkout, config, real } = this.folder(dirname(path));
    if (!checkout) return { config, path: isLocal(path) ? portable(join(real, basename(path))) : path };
    if (!existsSync(path))
      return { checkout, config, path: pathWithin(checkout.root, join(real, basename(path))) ?? path };
    const found = this.#places.of(path, this.variables);
    return { checkout: found.place.checkout, config: found.place.config, path: found.path };
  }

  redactor(home: Site, site = home): Redact {
    return this.#redactors
      .getOrInsert(home.config, new Map())
      .getOrInsertComputed(site.config, () => redactorFor(this.#elsewhere, home.config, site.config));
  }

  /** Workspaces and redacts a call's edits, leaving out those in a checkout where recording is off. */
  edits(home: Site, cwd: string, edits: Edit[]): PlacedEdit[] {
    return edits.flatMap((edit) => {
      const site = this.file(resolveFrom(cwd, edit.path));
      if (!site.config.settings.enabled || (site.checkout && /(^|\/)\.git\//.test(site.path))) return [];
      const from = edit.from && this.file(resolveFrom(cwd, edit.from)).path;
      const prepared = prepareEdit(withTags(this.redactor(home, site), this.#places.fingerprint), {
        ...edit,
        path: site.path,
        from,
      });
      return prepared.map((each) => ({ checkout: site.checkout, edit: each }));
    });
  }
}
