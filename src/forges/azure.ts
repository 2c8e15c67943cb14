import type { Context } from "../system/context.ts";
import { createApi } from "./api.ts";
import { characters, type Forge, type ForgeSite, type PullRequest, urlPath } from "./forge.ts";

interface AzurePull {
  pullRequestId: number;
  description?: string;
  targetRefName?: string;
  forkSource?: object;
}

const VERSION = "?api-version=7.1";
const HEADS = "refs/heads/";

export function azure(context: Context, { root, path }: ForgeSite, token: string): Forge {
  const project = `${root}/${urlPath(path.slice(0, -1))}`;
  const repository = urlPath(path.slice(-1));
  const isEntraToken = /^eyJ[\w-]*\.[\w-]+\./.test(token);
  const api = createApi(context, `${project}/_apis/git/repositories/${repository}/pullrequests`, token, {
    authorization: isEntraToken ? `Bearer ${token}` : `Basic ${Buffer.from(`:${token}`).toString("base64")}`,
  });
  const fromPull = (pull: AzurePull): PullRequest => ({
    number: pull.pullRequestId,
    url: `${project}/_git/${repository}/pullrequest/${pull.pullRequestId}`,
    base: pull.targetRefName?.slice(HEADS.length) ?? "",
    body: pull.description ?? "",
  });
  return {
    limit: characters(4000),
    async find(head) {
      const query = `&searchCriteria.status=active&searchCriteria.sourceRefName=${encodeURIComponent(HEADS + head)}`;
      const { value } = await api<{ value: AzurePull[] }>("GET", VERSION + query);
      // A list cuts each description short.
      const inFull = async (pull: AzurePull) => fromPull(await api("GET", `/${pull.pullRequestId}${VERSION}`));
      return Promise.all(value.filter((pull) => !pull.forkSource).map(inFull));
    },
    async create({ head, base, title, body, draft }) {
      const refs = { sourceRefName: HEADS + head, targetRefName: HEADS + base };
      return fromPull(await api("POST", VERSION, { ...refs, title, description: body, isDraft: draft }));
    },
    update: ({ number }, { title, body }) => api("PATCH", `/${number}${VERSION}`, { title, description: body }),
  };
}
