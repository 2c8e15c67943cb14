import { dirname, resolve } from "node:path";
import { type Config, loadConfig } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import type { Settings } from "../config/settings.ts";
import { withEventVariables } from "../config/variables.ts";
import { type Checkout, findCheckout, headBranch } from "../git/checkout.ts";
import type { Redact } from "../redact/redact.ts";
import { type Fingerprint, fingerprinter } from "../store/fingerprints.ts";
import type { Context } from "../system/context.ts";
import { pathWithin, realPath } from "../system/files.ts";

export interface Place {
  checkout?: Checkout;
  branch?: string;
  config: Config;
  settings: Settings;
  redact: Redact;
}

/** Finds the checkout and the settings for a folder. A drain meets the same few folders again and again. */
export class Places {
  readonly #checkouts = new Map<string, Checkout | undefined>();
  readonly #places = new Map<string, Place>();

  readonly fingerprint: Fingerprint;

  constructor(private readonly context: Context) {
    this.fingerprint = fingerprinter(context);
  }

  absolute(cwd: string, path: string): string {
    return resolve(
      cwd,
      path.replace(/^~(?=\/)/, () => this.context.home),
    );
  }

  /** `variables` are the settings in the environment of the event. */
  at(folder: string, variables: Record<string, string>): Place {
    const checkout = this.#checkouts.getOrInsertComputed(folder, findCheckout);
    return this.#places.getOrInsertComputed(`${checkout?.root}\0${JSON.stringify(variables)}`, () => {
      const config = loadConfig({ ...this.context, env: withEventVariables(this.context.env, variables) }, checkout);
      const branch = checkout && headBranch(checkout);
      return { checkout, branch, config, settings: config.settings, redact: redactorFor(config) };
    });
  }

  /** Where a file is, with its path relative to the checkout, or absolute if it is in none. */
  of(file: string, variables: Record<string, string>): { place: Place; path: string } {
    const real = realPath(file);
    const place = this.at(dirname(real), variables);
    return { place, path: (place.checkout && pathWithin(place.checkout.root, real)) ?? real };
  }
}
