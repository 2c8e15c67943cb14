import type { Context } from "../system/context.ts";
import { allPages, createApi } from "./api.ts";
import { characters, type Forge, type ForgeSite, type PullRequest, urlPath } from "./forge.ts";

interface AzureRepository {
  id: string;
  name: string;
  project: { name: string; visibility?: string };
  defaultBranch?: string;
  parentRepository?: AzureRepository;
}

interface AzurePull {
  pullRequestId: number;
  description?: string;
  sourceRefName: string;
  targetRefName?: string;
  forkSource?: { name: string; repository: { id: string } };
}

const VERSION = "?api-version=7.1";
const HEADS = "refs/heads/";
const PAGE = 100;

/** An address under a repository's project, with `part` before the repository's name. */
const under = (path: string[], part: string) => `${urlPath(path.slice(0, -1))}/${part}/${urlPath(path.slice(-1))}`;
const apiPath = (path: string[]) => under(path, "_apis/git/repositories");

export function azure(context: Context, site: ForgeSite, token: string): Forge {
  const isEntraToken = /^eyJ[\w-]*\.[\w-]+\./.test(token);
  const api = createApi(context, `${site.root}/`, token, {
    authorization: isEntraToken ? `Bearer ${token}` : `Basic ${Buffer.from(`:${token}`).toString("base64")}`,
  });
  // A fork is always in the collection of its parent.
  const collection = site.path.slice(0, -2);
  const pathOf = ({ project, name }: AzureRepository) => [...collection, project.name, name];
  return {
    async repository(path = site.path) {
      const address = apiPath([...collection, ...path.slice(-2)]);
      const found = await api<AzureRepository>("GET", `${address}${VERSION}&includeParent=true`);
      const { visibility = "private" } = found.project;
      return {
        id: found.id,
        path: pathOf(found),
        url: `${site.root}/${under(pathOf(found), "_git")}`,
        audience: visibility === "private" || visibility === "public" ? visibility : "internal",
        defaultBranch: found.defaultBranch?.slice(HEADS.length),
        parent: found.parentRepository && pathOf(found.parentRepository),
      };
    },
    requests(from, into) {
      const pulls = `${apiPath(into.path)}/pullrequests`;
      const isFork = from.id !== into.id;
      const fromPull = (pull: AzurePull): PullRequest => ({
        number: pull.pullRequestId,
        url: `${into.url}/pullrequest/${pull.pullRequestId}`,
        base: pull.targetRefName?.slice(HEADS.length) ?? "",
        body: pull.description ?? "",
      });
      return {
        limit: characters(4000),
        async find(head) {
          // A fork's branch is named in `forkSource`, which cannot be searched.
          const filter = isFork ? `sourceRepositoryId=${from.id}` : `sourceRefName=${encodeURIComponent(HEADS + head)}`;
          const list = `${pulls}${VERSION}&searchCriteria.status=active&searchCriteria.${filter}&$top=${PAGE}`;
          const read = (page: number) => api<{ value: AzurePull[] }>("GET", `${list}&$skip=${(page - 1) * PAGE}`);
          const ours = (await allPages(PAGE, async (page) => (await read(page)).value)).filter(
            ({ forkSource, sourceRefName }) =>
              (forkSource?.repository.id ?? into.id) === from.id &&
              (forkSource?.name ?? sourceRefName) === HEADS + head,
          );
          // A list cuts each description short.
          const inFull = async (pull: AzurePull) =>
            fromPull(await api("GET", `${pulls}/${pull.pullRequestId}${VERSION}`));
          return Promise.all(ours.map(inFull));
        },
        async create({ head, base, title, body, draft }) {
          const forkSource = isFork ? { repository: { id: from.id } } : undefined;
          const ends = { sourceRefName: HEADS + head, targetRefName: HEADS + base, forkSource };
          return fromPull(await api("POST", pulls + VERSION, { ...ends, title, description: body, isDraft: draft }));
        },
        update: ({ number }, { title, body }) =>
          api("PATCH", `${pulls}/${number}${VERSION}`, { title, description: body }),
      };
    },
  };
}
