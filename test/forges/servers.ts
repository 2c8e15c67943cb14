/** Loopback forges that refuse what the real ones refuse. Each keeps its requests in `pulls`, and all traffic in `seen`. */

export const TOKEN = ["forge", "token", "0123456789"].join("-");

const json = (value, status = 200) => Response.json(value, { status });
const isBearer = (headers) => headers.get("authorization") === `Bearer ${TOKEN}`;

const DIALECTS = {
  github: {
    repository: "acme/shop.git",
    path: "/api/v3/repos/acme/shop/pulls",
    updateMethod: "PATCH",
    probe: ["/api/v3/meta", () => Response.json({}, { headers: { "x-github-enterprise-version": "3.17.0" } })],
    refuse: ({ headers }) =>
      (!isBearer(headers) || !headers.get("user-agent")) && json({ message: "Bad credentials" }, 401),
    read: (fields) => fields,
    tooLong: ({ body }) => body?.length > 65_536 && json({ message: "Validation Failed" }, 422),
    exists: () => json({ message: "Validation Failed", errors: [{ message: "A pull request already exists" }] }, 422),
    show: (pull, url) => ({ number: pull.number, html_url: url, body: pull.body || null, base: { ref: pull.base } }),
    // Without an owner, the filter is ignored.
    list: (pulls, query, show) =>
      pulls
        .filter(
          (pull) =>
            !query.get("head")?.includes(":") || query.get("head") === `${pull.fork ? "fork" : "acme"}:${pull.head}`,
        )
        .map(show),
  },
  gitlab: {
    repository: "acme/web/shop.git",
    path: "/api/v4/projects/acme%2Fweb%2Fshop/merge_requests",
    updateMethod: "PUT",
    probe: ["/api/v4/version", () => json({ message: "401 Unauthorized" }, 401)],
    refuse: ({ headers }) => !isBearer(headers) && json({ message: "401 Unauthorized" }, 401),
    read: ({ source_branch: head, target_branch: base, title, description: body }) => ({
      head,
      base,
      title,
      body,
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
      description: pull.body,
      target_branch: pull.base,
      source_project_id: pull.fork ? 2 : 1,
      target_project_id: 1,
    }),
    list: (pulls, query, show) =>
      pulls.filter((pull) => query.get("state") === "opened" && pull.head === query.get("source_branch")).map(show),
  },
  azure: {
    repository: "Acme/Web%20Shop/_git/shop",
    path: "/Acme/Web%20Shop/_apis/git/repositories/shop/pullrequests",
    updateMethod: "PATCH",
    refuse({ headers, url }) {
      if (headers.get("authorization") !== `Basic ${btoa(`:${TOKEN}`)}`) return new Response("<html>", { status: 203 });
      return new URL(url).searchParams.get("api-version") !== "7.1" && json({ message: "No api-version" }, 400);
    },
    read: ({ sourceRefName, targetRefName, title, description: body, isDraft: draft }) => ({
      head: sourceRefName?.match(/^refs\/heads\/(.+)/)[1],
      base: targetRefName?.match(/^refs\/heads\/(.+)/)[1],
      title,
      body,
      draft,
    }),
    tooLong: ({ body }) => body?.length > 4000 && json({ message: "InvalidArgumentValueException" }, 400),
    exists: () => json({ message: "TF401179: An active pull request already exists." }, 409),
    show: (pull) => ({
      pullRequestId: pull.number,
      description: pull.body,
      targetRefName: `refs/heads/${pull.base}`,
      forkSource: pull.fork ? {} : undefined,
    }),
    list: (pulls, query, show) => ({
      value: pulls
        .filter((pull) => `refs/heads/${pull.head}` === query.get("searchCriteria.sourceRefName"))
        .map((pull) => show({ ...pull, body: pull.body.slice(0, 400) })),
    }),
  },
  gitea: {
    repository: "acme/shop.git",
    path: "/api/v1/repos/acme/shop/pulls",
    updateMethod: "PATCH",
    probe: ["/api/v1/version", () => json({ version: "1.25.5" })],
    refuse: ({ headers }) =>
      headers.get("authorization") !== `token ${TOKEN}` && json({ message: "invalid token" }, 401),
    read: (fields) => ({ ...fields, draft: fields.title?.startsWith("WIP: ") }),
    tooLong: () => false,
    exists: () => json({ message: "pull request already exists for these targets" }, 409),
    show: (pull, url) => ({
      number: pull.number,
      html_url: url,
      body: pull.body,
      head: { ref: pull.head, repo_id: pull.fork ? 2 : 1 },
      base: { ref: pull.base, repo_id: 1 },
    }),
    // One to a page, whatever was asked for.
    list: (pulls, query, show) => pulls.slice(query.get("page") - 1, Number(query.get("page"))).map(show),
  },
};

export const KINDS = Object.keys(DIALECTS);

/** `intercept(request, answer)` may give a response in place of the forge's own. */
export function startForge(kind) {
  const dialect = DIALECTS[kind];
  const forge = { pulls: [], seen: [], intercept: undefined };
  const show = (pull) => dialect.show(pull, `${forge.url}/pull/${pull.number}`);

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === dialect.probe?.[0]) return dialect.probe[1]();
    if (!pathname.startsWith(dialect.path)) return new Response("Not found", { status: 404 });
    const refusal = dialect.refuse(request);
    if (refusal) return refusal;
    const number = pathname.slice(dialect.path.length + 1);
    const pull = forge.pulls[number - 1];
    if (request.method === "GET") return json(number ? show(pull) : dialect.list(forge.pulls, searchParams, show));

    const fields = dialect.read(await request.json());
    const fault = dialect.tooLong(fields) || (fields.title?.length > 255 && json({ message: "Title too long" }, 400));
    if (fault) return fault;
    if (pull && request.method === dialect.updateMethod) {
      return json(show(Object.assign(pull, { title: fields.title ?? pull.title, body: fields.body })));
    }
    if (number || request.method !== "POST") return json({ message: "Not found" }, 404);
    if (!fields.title || !fields.head || !fields.base) return json({ message: "A field is missing" }, 400);
    if (forge.pulls.some(({ head, base, fork }) => !fork && head === fields.head && base === fields.base))
      return dialect.exists();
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
  forge.remote = `${forge.url}/${dialect.repository}`;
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
