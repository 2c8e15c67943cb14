/** Says where on this machine a transcript's folders and files are, and which settings hold there. */
import { existsSync } from "node:fs";
import { dirname, parse } from "node:path";
import { type Place, Places } from "../capture/places.ts";
import type { Config } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Edit } from "../model/call.ts";
import type { Redact } from "../redact/redact.ts";
import { type PreparedEdit, prepareEdit } from "../store/record.ts";
import type { Context } from "../system/context.ts";
import { realPath } from "../system/files.ts";
import { isLocal, portable, resolveFrom } from "./paths.ts";

export interface Site {
  /** Absent outside a checkout, and for a folder that is gone, which may have been a checkout of its own. */
  checkout?: Checkout;
  config: Config;
}

export interface PlacedEdit {
  checkout?: Checkout;
  edit: PreparedEdit;
}

export class Sites {
  readonly #places: Places;
  readonly #files = new Map<string, Site & { path: string }>();
  readonly #redactors = new Map<Config, Map<Config, Redact>>();

  /** `elsewhere` is the folder whose settings hold for what was recorded in a folder that is in no checkout here. */
  constructor(
    context: Context,
    private readonly variables: Record<string, string>,
    private readonly elsewhere = parse(context.cwd).root,
  ) {
    this.#places = new Places(context);
  }

  #placeAt(folder: string): Place {
    const place = isLocal(folder) ? this.#places.at(folder, this.variables) : undefined;
    return place?.checkout ? place : { ...this.#places.at(this.elsewhere, this.variables), checkout: undefined };
  }

  folder(path: string): Site {
    const { checkout, config } = this.#placeAt(path);
    return { config, checkout: checkout && existsSync(path) ? checkout : undefined };
  }

  /** With its path relative to the checkout, or absolute if it has none. */
  file(path: string): Site & { path: string } {
    return this.#files.getOrInsertComputed(path, () => {
      const site = this.folder(dirname(path));
      if (!site.checkout) return { ...site, path: isLocal(path) ? portable(realPath(path)) : path };
      const found = this.#places.of(path, this.variables);
      return { checkout: found.place.checkout, config: found.place.config, path: found.path };
    });
  }

  redactor(home: Site, site = home): Redact {
    const { config } = this.#places.at(this.elsewhere, this.variables);
    return this.#redactors
      .getOrInsert(home.config, new Map())
      .getOrInsertComputed(site.config, () => redactorFor(config, home.config, site.config));
  }

  /** Places and redacts a call's edits, leaving out those in a checkout where recording is off. */
  edits(home: Site, cwd: string, edits: Edit[]): PlacedEdit[] {
    return edits.flatMap((edit) => {
      const site = this.file(resolveFrom(cwd, edit.path));
      if (!site.config.settings.enabled || /(^|\/)\.git\//.test(site.path)) return [];
      const from = edit.from && this.file(resolveFrom(cwd, edit.from)).path;
      const prepared = prepareEdit(this.redactor(home, site), { ...edit, path: site.path, from });
      return prepared.map((each) => ({ checkout: site.checkout, edit: each }));
    });
  }
}
