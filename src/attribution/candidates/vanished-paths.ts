import { posix } from "node:path";
import { hasWords, UNKNOWN } from "../../text/line-keys.ts";
import type { Claim } from "../match/claim.ts";
import { CONVINCING } from "../match/run.ts";
import type { Target } from "../match/target.ts";

/** A line that is in more files than this says nothing of where a file came from. */
const MAX_HOLDERS = 16;

/** A file is taken to have been moved only for this much of a match, in the units of `Target.proof`. */
const PROOF_OF_MOVE = 16;
const LINES_OF_MOVE = 3;

/** Paths that assistants wrote to and that are gone. What they held may be in a commit under another name. */
export class VanishedPaths {
  readonly #byName: Map<string, string[]>;
  readonly #sizes = new Map<string, number>();
  #byKey?: Map<number, string[]>;

  constructor(
    readonly paths: string[],
    private readonly keysAt: (paths: string[]) => number[][],
  ) {
    this.#byName = Map.groupBy(paths, (path) => posix.basename(path));
  }

  /** Those that end as this path does, or the reverse: an import could only guess the root of a checkout that is gone. */
  aliasesOf(path: string): string[] {
    const others = this.#byName.get(posix.basename(path)) ?? [];
    return others.filter((other) => other.endsWith(`/${path}`) || path.endsWith(`/${other}`));
  }

  /**
   * Those that held half of the lines that `claims` leave unexplained. For a new file, also those a quarter of whose
   * lines it has, and those that alone held a few distinct ones.
   */
  formerPathsOf(target: Target, claims: Claim[]): string[] {
    const explained = new Uint8Array(target.keys.length);
    for (const claim of claims) for (const { line } of claim.lines) explained[line] = 1;
    const lines = target.unexplained(explained);
    let proof = 0;
    for (let at = 0; at < lines.length && proof < PROOF_OF_MOVE; at++) proof += target.proof(lines[at] ?? 0);
    if (proof < PROOF_OF_MOVE) return [];

    const byKey = this.#index();
    const keysOf = (indexes: number[]) => new Set(indexes.map((line) => target.keys[line] ?? UNKNOWN));
    const votesOf = (keys: Set<number>) => {
      const votes = new Map<string, number>();
      for (const key of keys) for (const path of byKey.get(key) ?? []) votes.set(path, (votes.get(path) ?? 0) + 1);
      return [...votes];
    };
    const sought = keysOf(lines);
    const former = votesOf(sought).filter(([, count]) => count * 2 >= sought.size);
    if (target.change.from || !target.added.includes(false)) {
      const isMuchOf = ([path, count]: [string, number]) =>
        count >= LINES_OF_MOVE && count * 4 >= (this.#sizes.get(path) ?? 0);
      former.push(...[...this.#soleHolders(target, lines)].filter(([, sum]) => sum >= 2 * CONVINCING));
      former.push(...votesOf(new Set(target.keys)).filter(isMuchOf));
    }
    return former.map(([path]) => path);
  }

  /** By path, the proof of those of some lines that are distinct and that no other path held. */
  #soleHolders(target: Target, lines: number[]): Map<string, number> {
    const proofs = new Map<string, number>();
    for (const line of lines) {
      const [path, other] = this.#index().get(target.keys[line] ?? UNKNOWN) ?? [];
      if (path && !other && target.isDistinct(line)) proofs.set(path, (proofs.get(path) ?? 0) + target.proof(line));
    }
    return proofs;
  }

  #index(): Map<number, string[]> {
    if (this.#byKey) return this.#byKey;
    this.#byKey = new Map();
    for (const [position, all] of this.keysAt(this.paths).entries()) {
      const path = this.paths[position] ?? "";
      const keys = new Set(all.filter(hasWords));
      this.#sizes.set(path, keys.size);
      for (const key of keys) {
        const holders = this.#byKey.getOrInsertComputed(key, () => []);
        if (holders.length < MAX_HOLDERS) holders.push(path);
      }
    }
    return this.#byKey;
  }
}
