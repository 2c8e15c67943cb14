import { type CommitHeader, parentsSince } from "../../git/installed/history.ts";
import type { GitProgram } from "../../git/program.ts";

/** Each branch needs a walk of its own, so nodes point to each other, and no step of a walk looks anything up. */
interface Node {
  id: string;
  /** The number of the last walk that reached it. */
  walk: number;
  parents: Node[] | undefined;
}

/** Tells the ancestors of some commits, back to a time. Git is asked once, and only about those that are not listed. */
export class Ancestry {
  /** The parents of each commit. */
  readonly #listed: Map<string, string[]>;
  #others?: Map<string, string[]>;
  readonly #nodes = new Map<string, Node>();
  #walk = { number: 0, from: undefined as string | undefined, reached: [] as Node[], done: 0 };

  constructor(
    private readonly git: GitProgram,
    commits: CommitHeader[],
    private readonly earliest: number,
  ) {
    this.#listed = new Map(commits.map((commit) => [commit.id, commit.parents]));
  }

  /** The walk goes only as far as a question needs. */
  isAncestor(other: string, commit: CommitHeader): boolean {
    if (this.#walk.from !== commit.id) this.#walkFrom(commit);
    const [walk, sought] = [this.#walk, this.#node(other)];
    while (sought.walk !== walk.number && walk.done < walk.reached.length) {
      const node = walk.reached[walk.done++] as Node;
      node.parents ??= this.#parentsOf(node.id);
      for (const parent of node.parents) this.#reach(parent);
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
    return this.#nodes.getOrInsertComputed(id, () => ({ id, walk: 0, parents: undefined }));
  }

  #parentsOf(id: string): Node[] {
    if (!this.#listed.has(id))
      this.#others ??= parentsSince(this.git, [...this.#listed.values()].flat(), this.earliest);
    return (this.#listed.get(id) ?? this.#others?.get(id) ?? []).map((parent) => this.#node(parent));
  }
}
