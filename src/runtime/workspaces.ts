import { dirname, resolve } from "node:path";
import { loadConfig } from "../config/load.ts";
import { redactorFor } from "../config/redactor.ts";
import { withEventVariables } from "../config/variables.ts";
import { type Checkout, findCheckout, headBranch } from "../git/checkout.ts";
import type { Redact } from "../redact/redact.ts";
import { type Fingerprint, fingerprinter } from "../store/fingerprints.ts";
import type { Context } from "../system/context.ts";
import { pathWithin, realPath } from "../system/files.ts";
import type { AnyWorkspace } from "./workspace.ts";

export interface EventWorkspace extends AnyWorkspace {
  branch?: string;
  redact: Redact;
}

/** Finds the checkout and the settings for a folder. A drain meets the same few folders again and again. */
export class Workspaces {
  readonly #checkouts = new Map<string, Checkout | undefined>();
  readonly #known = new Map<string, EventWorkspace>();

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
  at(folder: string, variables: Record<string, string>): EventWorkspace {
    const checkout = this.#checkouts.getOrInsertComputed(folder, findCheckout);
    return this.#known.getOrInsertComputed(`${checkout?.root}\0${JSON.stringify(variables)}`, () => {
      const context = { ...this.context, env: withEventVariables(this.context.env, variables) };
      const config = loadConfig(context, checkout);
      const branch = checkout && headBranch(checkout);
      return { context, checkout, config, branch, redact: redactorFor(config) };
    });
  }

  /** Where a file is, with its path relative to the checkout, or absolute if it is in none. */
  of(file: string, variables: Record<string, string>): { place: EventWorkspace; path: string } {
    const real = realPath(file);
    const place = this.at(dirname(real), variables);
    return { place, path: (place.checkout && pathWithin(place.checkout.root, real)) ?? real };
  }
}
