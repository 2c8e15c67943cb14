import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HttpClient } from "isomorphic-git";
import { codeOf, Failure, messageOf } from "../../system/failure.ts";
import { isRefName, refName } from "../names.ts";
import { type Credentials, needsGit, PUSH_TIMEOUT_MS } from "../provider.ts";
import type { GitConfig } from "./config.ts";
import { readRef, updateRef } from "./refs.ts";
import type { BuiltinGit } from "./repository.ts";

export const remotes = (config: GitConfig): string[] =>
  [...new Set(config.entries.flatMap(([key]) => key.match(/^remote\.(.+)\.[^.]+$/)?.[1] ?? []))].sort();

/** Applies the longest `url.<base>.<rule>` that the URL begins with; undefined if there is none. */
function rewrite(config: GitConfig, url: string, rule: "insteadof" | "pushinsteadof"): string | undefined {
  const [key, prefix] =
    config.entries
      .filter(([key, prefix]) => key.startsWith("url.") && key.endsWith(`.${rule}`) && prefix && url.startsWith(prefix))
      .sort(([, a], [, b]) => (b?.length ?? 0) - (a?.length ?? 0))[0] ?? [];
  return key && key.slice(4, -rule.length - 1) + url.slice(prefix?.length);
}

export function remoteUrl(config: GitConfig, remote: string): string | undefined {
  const [url] = config.all(`remote.${remote}.url`);
  return url && (rewrite(config, url, "insteadof") ?? url);
}

function pushUrls(config: GitConfig, remote: string): string[] {
  const own = config.all(`remote.${remote}.pushurl`);
  const urls = own.length ? own : config.all(`remote.${remote}.url`);
  return urls.map(
    (url) => (!own.length && rewrite(config, url, "pushinsteadof")) || rewrite(config, url, "insteadof") || url,
  );
}

export async function push(repository: BuiltinGit, remote: string, ref: string, credentials?: Credentials) {
  const { checkout, config } = repository;
  const id = readRef(checkout, refName(ref));
  const urls = pushUrls(config, remote);
  if (!id) throw new Failure(`There is no ${ref} to push`);
  if (!urls.length) throw new Failure(`There is no remote called ${JSON.stringify(remote)}`);
  if (urls.some((url) => !/^https?:\/\//.test(url))) throw needsGit(`the remote ${remote} is not reached over HTTP`);
  if (existsSync(join(checkout.commonDir, "lfs", "objects"))) throw needsGit("this repository uses Git LFS");
  const [transport] =
    config.entries.find(([key]) => /^(http|remote)\.(.*\.)?(proxy|sslc\w+|extraheader)$/.test(key)) ?? [];
  if (transport) throw needsGit(`its settings include ${transport.replace(/\..*\./, ".*.")}`);
  const home = URL.parse(remoteUrl(config, remote) ?? "")?.origin;
  for (const url of urls)
    await send(repository, remote, url, ref, URL.parse(url)?.origin === home ? credentials : undefined);
  for (const tracking of trackingRefs(config, remote, ref))
    updateRef(checkout, tracking, id, readRef(checkout, tracking));
}

async function send({ objects }: BuiltinGit, remote: string, url: string, ref: string, credentials?: Credentials) {
  const { git, repository } = await objects.library();
  const { request } = await import("isomorphic-git/http/web");
  const signal = AbortSignal.timeout(PUSH_TIMEOUT_MS);
  const http: HttpClient = { request: (call) => request({ ...call, signal, fetchOptions: { redirect: "manual" } }) };
  // It would write a tracking ref with no lock, and for refs that have none; `push` does that instead.
  const fs = { promises: { ...repository.fs.promises, writeFile: async () => {} } };
  try {
    const target = { remote, url, ref, remoteRef: ref };
    await git.push({ ...repository, ...target, fs, http, corsProxy: "", onAuth: () => credentials });
  } catch (error) {
    const status = codeOf(error) === "HttpError" ? (error as { data: { statusCode: number } }).data.statusCode : 0;
    if (status === 401 && !credentials) throw needsGit(`${remote} wants a password, and no token is set for it`);
    if (status >= 300 && status < 400) throw needsGit(`${remote} has moved to another address`);
    const rejected =
      codeOf(error) === "PushRejectedError" && "rejected, because the remote has commits that are not here";
    throw new Failure(`The push to ${remote} failed: ${rejected || messageOf(error)}`, { cause: error });
  }
}

/** Where the remote's fetch refspecs would put a ref. */
function trackingRefs(config: GitConfig, remote: string, ref: string): string[] {
  return config
    .all(`remote.${remote}.fetch`)
    .map((refspec) => {
      const [source = "", target = ""] = refspec.replace(/^\+/, "").split(":");
      if (source === ref) return target;
      const matches = source.endsWith("*") && ref.startsWith(source.slice(0, -1));
      return matches ? target.replace("*", () => ref.slice(source.length - 1)) : "";
    })
    .filter((target) => isRefName(target) && target.startsWith("refs/remotes/"));
}
