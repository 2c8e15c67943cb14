import type { Settings } from "../config/settings.ts";
import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { azure } from "./azure.ts";
import { custom } from "./custom.ts";
import type { Forge } from "./forge.ts";
import { gitea } from "./gitea.ts";
import { github } from "./github.ts";
import { gitlab } from "./gitlab.ts";
import { parseRemote } from "./remote.ts";
import { findSite } from "./site.ts";
import { findToken, missingToken, savedPassword } from "./token.ts";

const FORGES = { github, gitlab, azure, gitea };

/** What a remote's forge offers. */
export interface Connection {
  /** Undefined under `none`. Throws if the forge is unknown or there is no token for it. */
  forge(): Forge | undefined;
  /** For a push to `origin`, and nowhere else. */
  login?: { origin: string; username: string; password: string };
}

/** It never throws, since a push may work with git's own credentials where the forge's API does not. */
export async function connect(context: Context, settings: Settings, remoteUrl: string): Promise<Connection> {
  const provider = settings.mergeRequestProvider;
  const isRest = provider !== "none" && provider !== "custom";
  const otherForge = () => {
    if (provider === "none") return undefined;
    if (settings.mergeRequestCommand) return custom(context, settings.mergeRequestCommand, remoteUrl);
    throw new Failure("mergeRequestProvider is custom, but mergeRequestCommand is not set", {
      hint: "Set TRACKER_MR_COMMAND, or set it in your own config.",
    });
  };
  try {
    const address = parseRemote(remoteUrl);
    if (!address) {
      throw new Failure("The remote's address is not that of a forge", {
        hint: "Set mergeRequestProvider to custom or none.",
      });
    }
    if (!isRest && !address.origin) return { forge: otherForge };
    const site = await findSite(context, settings, address);
    const token = await findToken(context, settings, site, address);
    const { origin } = new URL(site.root);
    const restForge = () => {
      const key = token ?? (address.origin === origin && savedPassword(context, settings, remoteUrl));
      if (!key) throw missingToken(settings, site);
      return FORGES[site.kind](context, site, key);
    };
    const username = site.kind === "gitlab" ? "oauth2" : "x-access-token";
    return { forge: isRest ? restForge : otherForge, login: token ? { origin, username, password: token } : undefined };
  } catch (error) {
    const refuse = () => {
      throw error;
    };
    return { forge: isRest ? refuse : otherForge };
  }
}
