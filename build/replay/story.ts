/** Invents who made each step of a real history, when and where, and who else wrote the same lines. */
import { DAY, HOUR, MINUTE } from "../../src/text/format.ts";
import { generator } from "../bench/data.ts";
import { type Dice, Session } from "./session.ts";
import type { Hunk, Step } from "./source.ts";

export interface Commit extends Step {
  authoredAt: number;
  committedAt: number;
  /** The session behind it, if that wrote any of its lines with an edit tool. */
  session?: Session;
  /** No session had any part in it. */
  byHand?: boolean;
  /** The kinds of mess around it. */
  mess: string[];
}

const ROOTS = ["/Users/a/dev/app", "/Users/b/src/app", "/home/c/work/app"].flatMap((clone) => [
  clone,
  ...[1, 2, 3].flatMap((n) => [`${clone}-${n}`, `${clone}/.worktrees/task-${n}`, `${clone}.trees/${n}/app`]),
]);

const weightOf = (hunks: Hunk[]): number =>
  hunks.flatMap(({ added }) => added.filter((line) => /\w/.test(line))).length;

export class Story {
  readonly commits: Commit[] = [];
  readonly sessions: Session[] = [];
  readonly #dice: Dice;
  /** By path, when the last branch that changed it was finished. */
  readonly #changedAt = new Map<string, number>();
  #landedAt = Date.UTC(2026, 0, 1);
  #last?: Session;

  constructor([start, ...steps]: Step[], seed: number) {
    const { below } = generator(Math.imul(seed, 0x9e3779b1) >>> 0);
    this.#dice = { below, chance: (percent) => below(100) < percent };
    const at = this.#landedAt - 30 * DAY;
    if (start) this.commits.push({ ...start, authoredAt: at, committedAt: at, mess: [] });
    while (steps.length > 0) this.#branch(steps.splice(0, 1 + below(7)));
  }

  #open(at: number, forkOf?: Session): Session {
    const root = forkOf?.root ?? ROOTS[this.#dice.below(ROOTS.length)] ?? "";
    this.sessions.push(new Session(this.#dice, root, at, forkOf));
    return this.sessions.at(-1) as Session;
  }

  /** Nobody edits a version of a file that has yet to be written. */
  #noEarlier(at: number, steps: Step[]): number {
    const times = steps.flatMap(({ hunks }) => hunks).map(({ path }) => (this.#changedAt.get(path) ?? 0) + MINUTE);
    return times.reduce((latest, time) => Math.max(latest, time), at);
  }

  /** A few commits in a row, by one person or session. A rebased branch was begun before those that it now follows. */
  #branch(steps: Step[]): void {
    const { below, chance } = this.#dice;
    const [isRebased, isAhead, isFork] = [chance(40), chance(20), this.#last !== undefined && chance(10)];
    const mess = Object.entries({ rebased: isRebased, "split afterwards": isAhead, forked: isFork });
    const head = this.#landedAt + below(4 * HOUR) - (isRebased && !isFork ? below(3 * DAY) : 0);
    let at = this.#noEarlier(head, steps);
    const session = chance(25) ? undefined : this.#open(at, isFork ? this.#last : undefined);
    const commits = steps.map(
      (step): Commit => ({
        ...step,
        authoredAt: 0,
        committedAt: 0,
        byHand: !session,
        mess: mess.flatMap(([name, holds]) => (holds && session ? name : [])),
      }),
    );
    const halfways = new Map<Commit, number>();
    for (const commit of isAhead && session ? commits : [])
      halfways.set(commit, this.#write(commit, session as Session));
    for (const commit of commits) {
      if (session) {
        const halfway = halfways.get(commit) ?? this.#write(commit, session);
        if (chance(50)) session.run("git add -A && git commit -m work");
        else session.at += below(chance(90) ? 20 * MINUTE : 2 * DAY);
        const isAmended = !isAhead && chance(15);
        if (isAmended) commit.mess.push("amended");
        [commit.authoredAt, at] = [isAmended ? halfway : session.at, session.at];
      } else commit.authoredAt = at += below(HOUR);
      commit.committedAt = Math.max(at, this.#landedAt);
    }
    this.#landedAt = Math.max(at + (isRebased ? below(DAY) : 0), this.#landedAt);
    for (const commit of commits) {
      if (isRebased) commit.committedAt = this.#landedAt;
      if (session && chance(12)) this.#repeat(commit, commit.authoredAt + MINUTE + below(DAY), "repeated later");
    }
    this.commits.push(...commits);
    for (const { path } of steps.flatMap(({ hunks }) => hunks)) this.#changedAt.set(path, at);
    this.#last = session;
  }

  /** Has the session make most of a commit's changes. Returns the time at which it was half done. */
  #write(commit: Commit, session: Session): number {
    const { below, chance } = this.#dice;
    if (chance(12)) {
      const attempt = this.#repeat(commit, this.#noEarlier(session.at - below(2 * DAY), [commit]), "tried before");
      session.at = Math.max(session.at, attempt + 10 * MINUTE);
    }
    const byShell = new Set([...new Set(commit.hunks.map(({ path }) => path))].filter(() => chance(7)));
    let own = commit.hunks.filter(({ path }) => !byShell.has(path) && chance(93));
    const helped = chance(15) ? own.filter(() => chance(30)) : [];
    if (helped.length > 0 && weightOf(helped) * 3 < weightOf(own)) {
      const helper = this.#open(this.#noEarlier(session.at - below(HOUR), [commit]));
      helper.work(helped);
      session.at = Math.max(session.at, helper.at);
      own = own.filter((hunk) => !helped.includes(hunk));
      commit.mess.push("helped");
    }
    const cut = below(own.length + 1);
    if (cut > 0) session.work(own.slice(0, cut));
    const halfway = session.at + 2 * MINUTE;
    session.at = halfway + MINUTE;
    if (cut < own.length) session.work(own.slice(cut));
    if (weightOf(own) > 0) commit.session = session;
    return halfway;
  }

  /** Another session writes some or all of the same lines, as in an attempt or a backport. Returns when it finished. */
  #repeat(commit: Commit, at: number, mess: string): number {
    const share = this.#dice.chance(25) ? 100 : 40;
    const hunks = commit.hunks.filter(() => this.#dice.chance(share));
    if (hunks.length === 0) return at;
    const session = this.#open(at);
    session.work(hunks);
    commit.mess.push(mess);
    return session.at;
  }
}
