import { type GitProgram, runGit } from "../git/program.ts";
import { type CommitHeader, sinceOption } from "./commits.ts";
import { asInput, outputLines } from "./git-output.ts";

type Links = Pick<CommitHeader, "committedAt" | "parents">;

/** Each branch needs a walk of its own, so nodes point to each other, and no step of a walk looks anything up. */
interface Node {
  id: string;
  /** The number of the last walk that reached it. */
  walk: number;
  committedAt: number;
  parents: Node[] | undefined;
}

/** Tells the ancestors of some commits, back to a time. Git is asked once, and only about those that are not listed. */
export class Ancestry {
  readonly #listed: Map<string, Links>;
  #others?: Map<string, Links>;
  readonly #nodes = new Map<string, Node>();
  #walk = { number: 0, from: undefined as string | undefined, reached: [] as Node[], done: 0 };

  constructor(
    private readonly git: GitProgram,
    commits: CommitHeader[],
    private readonly earliest: number,
  ) {
    this.#listed = new Map(commits.map((commit) => [commit.id, commit]));
  }

  /** The walk goes only as far as a question needs, and not past commits that were made before `since`. */
  isAncestor(other: string, commit: CommitHeader, since: number): boolean {
    if (this.#walk.from !== commit.id) this.#walkFrom(commit);
    const [walk, sought] = [this.#walk, this.#node(other)];
    while (sought.walk !== walk.number && walk.done < walk.reached.length) {
      const node = walk.reached[walk.done++] as Node;
      const parents = node.parents ?? this.#link(node);
      if (node.committedAt >= since) for (const parent of parents) this.#reach(parent);
    }
    return sought.walk === walk.number;
  }

  /** A child takes over its parent's walk. */
  #walkFrom({ id, parents }: CommitHeader): void {
    const { number, from } = this.#walk;
    if (from && parents.includes(from)) this.#walk.from = id;
    else this.#walk = { number: number + 1, from: id, reached: [], done: 0 };
    for (const parent of parents) this.#reach(this.#node(parent));
  }

  #reach(node: Node): void {
    if (node.walk !== this.#walk.number) this.#walk.reached.push(node);
    node.walk = this.#walk.number;
  }

  #node(id: string): Node {
    return this.#nodes.getOrInsertComputed(id, () => ({ id, walk: 0, committedAt: 0, parents: undefined }));
  }

  #link(node: Node): Node[] {
    if (!this.#listed.has(node.id)) this.#others ??= this.#askGit();
    const links = this.#listed.get(node.id) ?? this.#others?.get(node.id);
    node.committedAt = links?.committedAt ?? 0;
    node.parents = links?.parents.map((id) => this.#node(id)) ?? [];
    return node.parents;
  }

  #askGit(): Map<string, Links> {
    const input = asInput(this.#listed.values().flatMap((commit) => commit.parents));
    const args = ["rev-list", "--ignore-missing", "--timestamp", "--parents", sinceOption(this.earliest), "--stdin"];
    const rows = outputLines(runGit(this.git, args, { input })).map((line) => line.split(" "));
    return new Map(
      rows.map(([seconds, id = "", ...parents]) => [id, { committedAt: Number(seconds) * 1000, parents }]),
    );
  }
}
