import type { Context } from "../system/context.ts";
import { allPages, createApi } from "./api.ts";
import { bytes, type Forge, type ForgeSite, type PullRequest, type Repository, urlPath } from "./forge.ts";

interface Project {
  id: number;
  path_with_namespace: string;
  visibility: Repository["audience"];
  default_branch?: string;
  forked_from_project?: { path_with_namespace: string };
  mr_default_target_self?: boolean;
}

interface MergeRequest {
  iid: number;
  web_url: string;
  title: string;
  description: string | null;
  target_branch: string;
  source_project_id: number;
}

const PAGE = 100;

const fromMergeRequest = (request: MergeRequest): PullRequest => ({
  number: request.iid,
  url: request.web_url,
  draftMark: request.title.match(/^(Draft:|\[Draft\]|\(Draft\)) */i)?.[0],
  base: request.target_branch,
  body: request.description ?? "",
});

export function gitlab(context: Context, site: ForgeSite, token: string): Forge {
  // Unlike PRIVATE-TOKEN, the Bearer header also takes the OAuth token of a glab login.
  const api = createApi(context, `${site.root}/api/v4/projects/`, token);
  return {
    async repository(asked = site.path) {
      const project = await api<Project>("GET", encodeURIComponent(asked.join("/")));
      const path = project.path_with_namespace.split("/");
      return {
        id: project.id,
        path,
        url: `${site.root}/${urlPath(path)}.git`,
        audience: project.visibility,
        defaultBranch: project.default_branch,
        parent: project.forked_from_project?.path_with_namespace.split("/"),
        keepsRequests: project.mr_default_target_self,
      };
    },
    // A request is opened through its source project, and from then on belongs to its target.
    requests: (from, into) => ({
      limit: bytes(1_048_576),
      async find(head) {
        const filter = { state: "opened", source_branch: head, source_project_id: `${from.id}`, per_page: `${PAGE}` };
        const list = `${into.id}/merge_requests?${new URLSearchParams(filter)}`;
        const all = await allPages(PAGE, (page) => api<MergeRequest[]>("GET", `${list}&page=${page}`));
        // Older servers ignore that filter.
        return all.filter((each) => each.source_project_id === from.id).map(fromMergeRequest);
      },
      async create({ head, base, title, body, draft }) {
        const ends = { source_branch: head, target_branch: base, target_project_id: into.id };
        const fields = { ...ends, description: body, title: draft ? `Draft: ${title}` : title };
        return fromMergeRequest(await api("POST", `${from.id}/merge_requests`, fields));
      },
      update: ({ number }, { title, body }) =>
        api("PUT", `${into.id}/merge_requests/${number}`, { title, description: body }),
    }),
  };
}
