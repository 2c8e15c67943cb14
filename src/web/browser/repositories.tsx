import { useQuery } from "./data.ts";
import { linkTo, type Route, type View } from "./route.ts";

/** The views that can cover every repository at once, with `all`. */
export const SPANS_REPOSITORIES = ["history", "usage"];

const partsOf = (path: string): string[] => path.split(/[\\/]/);

/** A folder's name, with as many of its parents as tell it from the others. */
export function shortName(root: string, roots: string[] = []): string {
  const ending = (path: string, count: number) => partsOf(path).slice(-count).join("/");
  const others = roots.filter((other) => other !== root);
  const count = partsOf(root).findIndex((_, at) => others.every((it) => ending(it, at + 1) !== ending(root, at + 1)));
  return count < 0 ? root : ending(root, count + 1);
}

/** The checkout that holds a folder. */
export const rootOf = (folder: string, roots: string[]): string | undefined =>
  roots.findLast((root) => partsOf(root).every((part, index) => part === partsOf(folder)[index]));

/** It is asked of the server's own repository, so that a wrong `repo` in the address can be chosen away. */
export const useRepositories = () => useQuery("repositories", { repo: undefined }).answer;

export function RepositoryPicker({ view, route }: { view: string; route: Route }) {
  const { roots = [], repo_path } = useRepositories() ?? {};
  if (roots.length === 0) return null;
  const spans = SPANS_REPOSITORIES.includes(view);
  const chosen = spans && route.all ? "" : (route.repo ?? repo_path ?? "");
  function choose(root: string): void {
    // A session, a file, a range and a branch each belong to one repository.
    const { query, assistant, since, until, by } = route;
    const place = root ? { repo: root } : { all: 1 };
    const next = view === "session" ? "history" : (view as View);
    location.assign(linkTo(next, { ...(spans && { query, assistant, since, until, by }), ...place }));
  }
  return (
    <div class="repository-picker">
      <select
        id="repository"
        class="control"
        aria-label="Repository"
        title={chosen}
        value={roots.includes(chosen) || !chosen ? chosen : "?"}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {(spans || !chosen) && <option value="">{spans ? "All repositories" : "Choose a repository"}</option>}
        {roots.map((root) => (
          <option value={root}>{shortName(root, roots)}</option>
        ))}
      </select>
    </div>
  );
}
