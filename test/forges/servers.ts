/** Loopback forges that refuse what the real ones refuse. Each keeps its requests in `pulls`, and all traffic in `seen`. */

export const TOKEN = ["forge", "token", "0123456789"].join("-");

const json = (value, status = 200) => Response.json(value, { status });
const isBearer = (headers) => headers.get("authorization") === `Bearer ${TOKEN}`;

const pageOf = (all, query, size = Math.min(query.get("per_page") ?? 20, 100)) =>
  all.slice(((query.get("page") ?? 1) - 1) * size).slice(0, size);

const showRepo = ({ id, name, audience, branch, parent }) => ({
  id,
  full_name: name,
  private: audience !== "public",
  default_branch: branch,
  parent: parent && { full_name: parent.name },
});

const showPull = (pull, url) => ({
  number: pull.number,
  html_url: url,
  title: pull.title ?? "",
  body: pull.body || null,
  head: { ref: pull.head, repo: { id: pull.from } },
  base: { ref: pull.base },
});

const ownerOf = ({ name }) => name.split("/")[0];

/** GitHub and Gitea put the source before the branch. An owner alone means the target, if that is the owner's. */
function readHead({ head, ...fields }, here, repositories) {
  const [branch, source] = head?.split(":").reverse() ?? [];
  const wanted = fields.head_repo ?? source;
  const from = wanted ? [here, ...repositories].find((each) => [each.name, ownerOf(each)].includes(wanted)) : here;
  return { ...fields, head: branch, from: from?.id, into: here.id };
}

const showAzure = ({ id, name, audience }) => {
  const [, project, repository] = name.split("/");
  return { id: `guid-${id}`, name: repository, project: { name: project, visibility: audience } };
};

/** `route` captures the repository, the part for its requests, and a request's number. */
const DIALECTS = {
  github: {
    names: ["acme/shop", "dev/shop"],
    route: /^\/api\/v3\/repos\/([^/]+\/[^/]+)(\/pulls)?(?:\/(\d+))?$/,
    updateMethod: "PATCH",
    probe: ["/api/v3/meta", () => Response.json({}, { headers: { "x-github-enterprise-version": "3.17.0" } })],
    refuse: ({ headers }) =>
      (!isBearer(headers) || !headers.get("user-agent")) && json({ message: "Bad credentials" }, 401),
    repository: (each) => ({ ...showRepo(each), visibility: each.audience }),
    read: readHead,
    tooLong: ({ body }) => body?.length > 65_536 && json({ message: "Validation Failed" }, 422),
    exists: () => json({ message: "Validation Failed", errors: [{ message: "A pull request already exists" }] }, 422),
    show: showPull,
    list(pulls, query, show, repositories) {
      const wanted = query.get("head");
      // Without an owner, the filter is ignored.
      const fits = (pull) =>
        !wanted?.includes(":") || wanted === `${ownerOf(repositories[pull.from - 1])}:${pull.head}`;
      return pageOf(pulls.filter(fits), query).map(show);
    },
  },
  gitlab: {
    names: ["acme/web/shop", "dev/shop"],
    route: /^\/api\/v4\/projects\/([^/]+)(\/merge_requests)?(?:\/(\d+))?$/,
    updateMethod: "PUT",
    probe: ["/api/v4/version", () => json({ message: "401 Unauthorized" }, 401)],
    refuse: ({ headers }) => !isBearer(headers) && json({ message: "401 Unauthorized" }, 401),
    repository: ({ id, name, audience, branch, parent, keepsRequests }) => ({
      id,
      path_with_namespace: name,
      visibility: audience,
      default_branch: branch,
      forked_from_project: parent && { path_with_namespace: parent.name },
      mr_default_target_self: keepsRequests,
    }),
    read: ({ source_branch: head, target_branch: base, title, description: body, target_project_id }, here) => ({
      head,
      base,
      title,
      body,
      from: here.id,
      into: target_project_id ?? here.id,
      draft: title?.startsWith("Draft: "),
      quickActions: body?.match(/^\/\w+/gm),
    }),
    tooLong: ({ body = "" }) =>
      Buffer.byteLength(body) > 1_048_576 && json({ message: { description: ["too long"] } }, 400),
    exists: () => json({ message: ["Another open merge request already exists for this source branch: !1"] }, 409),
    show: (pull, url) => ({
      id: 9000 + pull.number,
      iid: pull.number,
      web_url: url,
      title: pull.title ?? "",
      description: pull.body,
      target_branch: pull.base,
      source_project_id: pull.from,
      target_project_id: pull.into,
    }),
    // As on an older server, source_project_id is ignored.
    list: (pulls, query, show) =>
      pageOf(
        pulls.filter((pull) => query.get("state") === "opened" && pull.head === query.get("source_branch")),
        query,
      ).map(show),
  },
  azure: {
    names: ["Acme/Web Shop/shop", "Acme/Dev/shop"],
    route: /^\/(.+\/_apis\/git\/repositories\/[^/]+)(\/pullrequests)?(?:\/(\d+))?$/,
    remote: (name) => encodeURI(name.replace(/[^/]+$/, "_git/$&")),
    updateMethod: "PATCH",
    refuse({ headers, url }) {
      if (headers.get("authorization") !== `Basic ${btoa(`:${TOKEN}`)}`) return new Response("<html>", { status: 203 });
      return new URL(url).searchParams.get("api-version") !== "7.1" && json({ message: "No api-version" }, 400);
    },
    repository: (each, query) => ({
      ...showAzure(each),
      defaultBranch: `refs/heads/${each.branch}`,
      parentRepository: each.parent && query.get("includeParent") ? showAzure(each.parent) : undefined,
    }),
    read: ({ sourceRefName, targetRefName, title, description: body, isDraft: draft, forkSource }, here) => ({
      head: sourceRefName?.match(/^refs\/heads\/(.+)/)[1],
      base: targetRefName?.match(/^refs\/heads\/(.+)/)[1],
      title,
      body,
      draft,
      from: forkSource ? Number(forkSource.repository.id.slice(5)) : here.id,
      into: here.id,
    }),
    tooLong: ({ body }) => body?.length > 4000 && json({ message: "InvalidArgumentValueException" }, 400),
    exists: () => json({ message: "TF401179: An active pull request already exists." }, 409),
    show: ({ number, body, head, base, from, into }) => ({
      pullRequestId: number,
      description: body,
      sourceRefName: from === into ? `refs/heads/${head}` : `refs/pull/${number}/source`,
      targetRefName: `refs/heads/${base}`,
      forkSource: from === into ? undefined : { name: `refs/heads/${head}`, repository: { id: `guid-${from}` } },
    }),
    list(pulls, query, show) {
      const allows = (name, value) => [null, value].includes(query.get(`searchCriteria.${name}`));
      const found = pulls.filter(
        ({ head, from }) =>
          allows("sourceRefName", `refs/heads/${head}`) && allows("sourceRepositoryId", `guid-${from}`),
      );
      const page = found.slice(query.get("$skip") ?? 0).slice(0, query.get("$top") ?? 101);
      return { value: page.map((pull) => show({ ...pull, body: pull.body.slice(0, 400) })) };
    },
  },
  gitea: {
    names: ["acme/shop", "dev/shop"],
    route: /^\/api\/v1\/repos\/([^/]+\/[^/]+)(\/pulls)?(?:\/(\d+))?$/,
    updateMethod: "PATCH",
    probe: ["/api/v1/version", () => json({ version: "1.25.5" })],
    refuse: ({ headers }) =>
      headers.get("authorization") !== `token ${TOKEN}` && json({ message: "invalid token" }, 401),
    repository: (each) => ({ ...showRepo(each), owner: { visibility: "public" } }),
    read: (fields, ...rest) => ({ ...readHead(fields, ...rest), draft: fields.title?.startsWith("WIP: ") }),
    tooLong: () => false,
    exists: () => json({ message: "pull request already exists for these targets" }, 409),
    show: showPull,
    // Two to a page, whatever was asked for.
    list: (pulls, query, show) => pageOf(pulls, query, 2).map(show),
  },
};

export const KINDS = Object.keys(DIALECTS);

/** `intercept(request, answer)` may give a response in place of the forge's own. It begins with one repository. */
export function startForge(kind) {
  const dialect = DIALECTS[kind];
  const repositories = [];
  const forge = { pulls: [], seen: [], repositories, intercept: undefined };
  const show = (pull) => dialect.show(pull, `${forge.url}/pull/${pull.number}`);

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === dialect.probe?.[0]) return dialect.probe[1]();
    const [, address = "", isPulls, number] = pathname.match(dialect.route) ?? [];
    const wanted = decodeURIComponent(address.replace("/_apis/git/repositories", ""));
    const here = repositories.find(({ id, name, formerName }) => [`${id}`, name, formerName].includes(wanted));
    if (!here) return new Response("Not found", { status: 404 });
    const refusal = dialect.refuse(request);
    if (refusal) return refusal;
    if (!isPulls) return json(dialect.repository(here, searchParams));
    const pulls = forge.pulls.filter(({ into }) => into === here.id);
    const pull = pulls.find((each) => `${each.number}` === number);
    if (request.method === "GET")
      return json(number ? show(pull) : dialect.list(pulls, searchParams, show, repositories));

    const fields = dialect.read(await request.json(), here, repositories);
    const fault = dialect.tooLong(fields) || (fields.title?.length > 255 && json({ message: "Title too long" }, 400));
    if (fault) return fault;
    if (pull && request.method === dialect.updateMethod) {
      return json(show(Object.assign(pull, { title: fields.title ?? pull.title, body: fields.body })));
    }
    if (number || request.method !== "POST") return json({ message: "Not found" }, 404);
    const ends = ["head", "base", "from", "into"];
    if (!fields.title || !ends.every((end) => fields[end])) return json({ message: "A field is missing" }, 400);
    if (forge.pulls.some((each) => ends.every((end) => each[end] === fields[end]))) return dialect.exists();
    forge.pulls.push({ ...fields, number: forge.pulls.length + 1 });
    return json(show(forge.pulls.at(-1)), 201);
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      forge.seen.push({
        method: request.method,
        url: request.url,
        authorization: request.headers.get("authorization"),
      });
      return (await forge.intercept?.(request, answer)) ?? answer(request);
    },
  });
  server.unref();
  forge.url = server.url.origin;
  /** Adds a repository, by default a fork of the first. */
  forge.add = ({ name = dialect.names[repositories.length], ...more } = {}) => {
    const remote = `${forge.url}/${dialect.remote?.(name) ?? `${name}.git`}`;
    const usual = { audience: "public", branch: "main", parent: repositories[0] };
    repositories.push({ id: repositories.length + 1, name, remote, ...usual, ...more });
    return repositories.at(-1);
  };
  forge.remote = forge.add().remote;
  forge.env = { TRACKER_FORGE_URL: forge.url, TRACKER_FORGE_TOKEN: TOKEN };
  return forge;
}

/** Gives a repository an origin that is on the forge, but whose pushes go to a bare repository, which it returns. */
export function addOrigin(repo, forge) {
  const bare = repo.sandbox.repo("origin.git", null, ["--bare"]);
  repo.git("remote", "add", "origin", forge?.remote ?? bare.path);
  repo.git("config", "remote.origin.pushurl", bare.path);
  repo.git("push", "-q", "origin", "HEAD");
  return bare;
}
