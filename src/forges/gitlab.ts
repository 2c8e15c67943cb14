import type { Context } from "../system/context.ts";
import { createApi } from "./api.ts";
import { bytes, type Forge, type ForgeSite, type PullRequest } from "./forge.ts";

interface MergeRequest {
  iid: number;
  web_url: string;
  description: string | null;
  target_branch: string;
  source_project_id: number;
  target_project_id: number;
}

const fromMergeRequest = (request: MergeRequest): PullRequest => ({
  number: request.iid,
  url: request.web_url,
  base: request.target_branch,
  body: request.description ?? "",
});

export function gitlab(context: Context, { root, path }: ForgeSite, token: string): Forge {
  const project = encodeURIComponent(path.join("/"));
  // Unlike PRIVATE-TOKEN, the Bearer header also takes the OAuth token of a glab login.
  const api = createApi(context, `${root}/api/v4/projects/${project}/merge_requests`, token);
  return {
    limit: bytes(1_048_576),
    async find(head) {
      const query = new URLSearchParams({ state: "opened", source_branch: head, per_page: "100" });
      const requests = await api<MergeRequest[]>("GET", `?${query}`);
      return requests.filter((each) => each.source_project_id === each.target_project_id).map(fromMergeRequest);
    },
    async create({ head, base, title, body, draft }) {
      const fields = { source_branch: head, target_branch: base, description: body };
      return fromMergeRequest(await api("POST", "", { ...fields, title: draft ? `Draft: ${title}` : title }));
    },
    update: ({ number }, { title, body }) => api("PUT", `/${number}`, { title, description: body }),
  };
}
