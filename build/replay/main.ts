/**
 * `bun run replay [--commits N] [--seed N] <repository>` measures `import` on real code. It gives the repository's last
 * commits invented sessions and dates, imports those, and counts how often the right session is credited with most lines.
 */
import { rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parseNote } from "../../src/attribution/notes/note.ts";
import type { LoggedCommit } from "../../src/attribution/queries/log.ts";
import { readTexts } from "../../src/git/installed/cat-file.ts";
import { listNotes, NOTES_REF } from "../../src/git/installed/notes.ts";
import { unwrapped } from "../../src/text/same-line.ts";
import { timeAttribution } from "../bench/attribution.ts";
import { Bench } from "../bench/harness.ts";
import { compileConvtrack } from "../compile.ts";
import type { Session } from "./session.ts";
import { readSteps } from "./source.ts";
import { type Commit, Story } from "./story.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    binary: { type: "string" },
    keep: { type: "boolean" },
  },
});

/** The same trees with the story's dates, in a repository that has nothing else. */
function rebuild(bench: Bench, source: string, commits: Commit[]): string {
  const root = join(bench.root, "app");

  const person = (role: string, at: number) => `${role} Dev <dev@example.com> ${Math.floor(at / 1000)} +0000\n`;
  const script = commits.map(
    ({ tree, authoredAt, committedAt }) =>
      `commit refs/heads/replay\n${person("author", authoredAt)}${person("committer", committedAt)}data 5\nWork\nM 040000 ${tree} ""\n`,
  );
  const scratch = join(bench.root, "scratch.git");
  bench.exec(bench.root, ["git", "clone", "-q", "--bare", "--shared", source, scratch]);
  bench.exec(scratch, ["git", "fast-import", "--quiet", "--force"], script.join(""));
  bench.exec(bench.root, [
    "git",
    "clone",
    "-q",
    "--no-local",
    "--single-branch",
    "--no-tags",
    "-b",
    "replay",
    scratch,
    root,
  ]);
  bench.exec(root, ["git", "repack", "-adfq"]);
  return root;
}

/** The session with most of a commit's lines, going by file name and line text alone. */
function byTextAlone({ hunks }: Commit, sessions: Session[]): Session | undefined {
  const count = ({ wrote }: Session) =>
    hunks.flatMap(({ path, added }) => added.filter((line) => line.trim() && wrote.get(path)?.has(line.trim()))).length;
  const counts = sessions.map(count);
  return sessions[counts.indexOf(Math.max(1, ...counts))];
}

/** The lines with words that these commits' notes credit, and how many of them their session never wrote. */
function creditedLines(bench: Bench, cwd: string, commits: string[], sessions: Session[]) {
  const git = { path: Bun.which("git") ?? "git", cwd, env: bench.env };
  const blobs = [...listNotes(git, NOTES_REF)].filter(([commit]) => commits.includes(commit));
  let [all, unwritten] = [0, 0];
  for (const [commit, text] of readTexts(git, blobs)) {
    for (const { path, start, end, author } of parseNote(text)?.ranges ?? []) {
      const file = bench.exec(cwd, ["git", "cat-file", "blob", `${commit}:${path}`]).split("\n");
      const lines = file.slice(start - 1, end).filter((line) => /\w/.test(line));
      const { added = "" } = sessions.find(({ id }) => id === author.session) ?? {};
      const others = lines.filter((line) => !added.includes(unwrapped(line)));
      if (others.length > 0) console.error(`${commit} ${path}:${start} is credited to a session that did not write it`);
      all += lines.length;
      unwritten += others.length;
    }
  }
  return { all, unwritten };
}

async function replay(bench: Bench, source: string): Promise<void> {
  const { commits, sessions } = new Story(readSteps(bench, source, Number(values.commits)), Number(values.seed));
  const cwd = rebuild(bench, source, commits);
  const convtrack = (...args: string[]) => bench.exec(cwd, [bench.binary, ...args]);
  const transcripts = join(bench.root, "transcripts");
  for (const session of sessions) session.save(bench, transcripts);
  convtrack("import", transcripts, "--repo", cwd);
  convtrack("flush");
  const logged: LoggedCommit[] = JSON.parse(
    convtrack("log", "--json", "--limit", `${commits.length}`),
  ).commits.reverse();
  const results = commits.map((commit, index) => ({ ...commit, ...(logged[index] as LoggedCommit) }));

  const judged = results.filter(({ session }) => session);
  const wrong = judged.filter(({ session, sessions: [first] }) => first?.session_id !== session?.id);
  for (const { commit, sessions: credited, mess } of wrong)
    console.error(`${commit} went to ${credited.length ? "another session" : "nobody"}: ${mess.join(", ")}`);
  const simple = judged.filter((commit) => byTextAlone(commit, sessions) === commit.session);
  const byHand = results.filter((commit) => commit.byHand);
  const { all, unwritten } = creditedLines(
    bench,
    cwd,
    byHand.map(({ commit }) => commit),
    sessions,
  );

  const share = (count: number) => `${count} (${((100 * count) / judged.length).toFixed(1)}%)`;
  console.log(`${basename(source)}: ${commits.length - 1} commits, ${sessions.length} sessions`);
  console.log(
    `Of ${judged.length} commits with a session behind them, the right one has most lines in ${share(judged.length - wrong.length)}.`,
  );
  console.log(`By file name and line text alone it would in ${share(simple.length)}.`);
  const added = byHand.reduce((sum, commit) => sum + commit.added_lines, 0);
  console.log(
    `Of ${added} lines in people's commits, ${all} are credited, ${unwritten} to a session that never wrote them.\n`,
  );
  await timeAttribution(bench, cwd, commits.length);
}

const bench = new Bench(values.binary ?? compileConvtrack());
try {
  await replay(bench, resolve(positionals[0] ?? "."));
} finally {
  if (values.keep) console.error(`Kept in ${bench.root}`);
  else rmSync(bench.root, { recursive: true, force: true, maxRetries: 5 });
}
