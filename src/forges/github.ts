import type { Context } from "../system/context.ts";
import { createApi } from "./api.ts";
import { characters, type Forge, type ForgeSite, type PullRequest, urlPath } from "./forge.ts";

/** Gitea copies this much of GitHub's form. */
export interface Pull {
  number: number;
  html_url: string;
  body: string | null;
  base?: { ref: string };
}

export const fromPull = (pull: Pull): PullRequest => ({
  number: pull.number,
  url: pull.html_url,
  base: pull.base?.ref ?? "",
  body: pull.body ?? "",
});

export const githubApiRoot = (root: string): string =>
  /^https:\/\/(github|[\w-]+\.ghe)\.com$/.test(root) ? root.replace("//", "//api.") : `${root}/api/v3`;

export function github(context: Context, { root, path }: ForgeSite, token: string): Forge {
  const api = createApi(context, `${githubApiRoot(root)}/repos/${urlPath(path)}/pulls`, token, {
    accept: "application/vnd.github+json",
    "x-github-api-version": "2022-11-28",
  });
  return {
    limit: characters(65_536),
    async find(head) {
      const query = new URLSearchParams({ state: "open", head: `${path[0]}:${head}`, per_page: "100" });
      return (await api<Pull[]>("GET", `?${query}`)).map(fromPull);
    },
    create: async (request) => fromPull(await api<Pull>("POST", "", request)),
    update: ({ number }, changes) => api("PATCH", `/${number}`, changes),
  };
}
