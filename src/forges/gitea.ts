import type { Context } from "../system/context.ts";
import { allPages, createApi } from "./api.ts";
import { bytes, type Forge, type ForgeSite, urlPath } from "./forge.ts";
import { fromPull, fromRepo, type Pull, type Repo } from "./github.ts";

type GiteaRepo = Repo & { owner: { visibility?: string } };

const withDraftMark = (pull: Pull) => ({ ...fromPull(pull), draftMark: pull.title.match(/^(WIP:|\[WIP\]) */i)?.[0] });

/** Forgejo has the same API. */
export function gitea(context: Context, site: ForgeSite, token: string): Forge {
  const api = createApi(context, `${site.root}/api/v1/repos/`, token, { authorization: `token ${token}` });
  return {
    async repository(path = site.path) {
      const repo = await api<GiteaRepo>("GET", urlPath(path.slice(-2)));
      // A repository is no easier to see than its owner.
      const { visibility } = repo.owner;
      const isPrivate = repo.private || visibility === "private";
      return fromRepo(site, repo, isPrivate ? "private" : visibility === "limited" ? "internal" : "public");
    },
    requests(from, into) {
      const pulls = `${urlPath(into.path)}/pulls`;
      // The owner alone is all that older servers take, but it cannot tell two repositories of one owner apart.
      const source = from.path[0] === into.path[0] ? from.path.join("/") : from.path[0];
      return {
        limit: bytes(1_000_000),
        async find(head) {
          // The list cannot be filtered by branch, and a server may cap its pages below what is asked.
          const all = await allPages(1, (page) => api<Pull[]>("GET", `${pulls}?state=open&limit=50&page=${page}`));
          return all.filter((pull) => pull.head.ref === head && pull.head.repo?.id === from.id).map(withDraftMark);
        },
        async create({ draft, title, head, ...rest }) {
          const fields = {
            head: from.id === into.id ? head : `${source}:${head}`,
            title: draft ? `WIP: ${title}` : title,
          };
          return withDraftMark(await api<Pull>("POST", pulls, { ...rest, ...fields }));
        },
        update: ({ number }, changes) => api("PATCH", `${pulls}/${number}`, changes),
      };
    },
  };
}
