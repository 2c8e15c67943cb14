import type { Context } from "../system/context.ts";
import { createApi } from "./api.ts";
import { bytes, type Forge, type ForgeSite, urlPath } from "./forge.ts";
import { fromPull, type Pull } from "./github.ts";

type GiteaPull = Pull & Record<"head" | "base", { ref: string; repo_id: number }>;

const MAX_PAGES = 200;

/** Forgejo has the same API. */
export function gitea(context: Context, { root, path }: ForgeSite, token: string): Forge {
  const api = createApi(context, `${root}/api/v1/repos/${urlPath(path)}/pulls`, token, {
    authorization: `token ${token}`,
  });
  return {
    limit: bytes(1_000_000),
    async find(head) {
      // The list cannot be filtered by branch, and a server may cap its pages below what is asked.
      for (let page = 1; page <= MAX_PAGES; page++) {
        const pulls = await api<GiteaPull[]>("GET", `?state=open&limit=50&page=${page}`);
        const ours = pulls.filter((pull) => pull.head.ref === head && pull.head.repo_id === pull.base.repo_id);
        if (ours.length > 0 || pulls.length === 0) return ours.map(fromPull);
      }
      return [];
    },
    create: async ({ draft, title, ...rest }) =>
      fromPull(await api<Pull>("POST", "", { ...rest, title: draft ? `WIP: ${title}` : title })),
    update: ({ number }, changes) => api("PATCH", `/${number}`, changes),
  };
}
