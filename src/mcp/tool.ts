import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { copiedRuntime, refresh } from "../app/open-runtime.ts";
import { type Config, loadConfig } from "../config/load.ts";
import { type Checkout, checkoutHere, findCheckout } from "../git/checkout.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { MIGRATIONS } from "../store/schema.ts";
import { Store } from "../store/store.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { isSandboxed } from "../system/sandbox.ts";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  /** Besides `repo_path`, which every tool takes. */
  input: Shape;
  /** It changes the store or the settings. */
  writes?: boolean;
  /** Returns Markdown, or the object that the matching command prints with `--json`. Heavy code is loaded here. */
  run(call: Call, input: z.infer<z.ZodObject<Shape>>): Promise<string | object>;
}

/** Ties the type of `run`'s input to the schema. */
export const tool = <Shape extends z.ZodRawShape>(definition: Tool<Shape>) => definition as unknown as Tool;

/** Keeps the store open from call to call. A server runs for days, so it may be purged or upgraded in between. */
export function storeKeeper(context: Context): () => Store {
  let store: Store | undefined;
  return () => {
    if (store && (store.replaced || store.column("PRAGMA user_version")[0] !== MIGRATIONS.length)) {
      store.close();
      store = undefined;
    }
    store ??= new Store(context);
    return store;
  };
}

/** One call's window on the world. */
export class Call {
  readonly context: Context;
  readonly checkout: Checkout | undefined;
  #runtime?: Runtime;

  constructor(
    server: Context,
    private readonly openStore: () => Store,
    repoPath?: string,
    private readonly writes = false,
  ) {
    const cwd = resolve(server.cwd, repoPath?.replace(/^~(?=$|[\\/])/, () => server.home) ?? "");
    if (repoPath && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new Failure(`There is no folder ${cwd}`);
    this.context = { ...server, cwd };
    this.checkout = findCheckout(cwd);
  }

  get workspace(): Workspace {
    return {
      context: this.context,
      checkout: checkoutHere(this.context, "Name one with repo_path."),
      config: this.config,
    };
  }

  get config(): Config {
    return loadConfig(this.context, this.checkout);
  }

  /** The store, with the inbox drained into it. */
  get runtime(): Runtime {
    if (!this.writes && isSandboxed(this.context)) this.#runtime ??= copiedRuntime(this.context);
    if (!this.#runtime) {
      this.#runtime = { context: this.context, store: this.openStore() };
      refresh(this.#runtime);
    }
    return this.#runtime;
  }
}

export const optionalText = (about: string) => z.string().optional().describe(about);

export const optionalCount = (about: string, most = 1000) => z.int().min(1).max(most).optional().describe(about);
