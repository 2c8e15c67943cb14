import { expect, test } from "bun:test";
import { generator } from "../../build/bench/data.ts";
import { withGitProgram } from "../../src/attribution/git-program-workspace.ts";
import { findCheckout } from "../../src/git/checkout.ts";
import { diffsOf } from "../../src/git/file-diffs.ts";
import { installedProvider } from "../../src/git/installed/provider.ts";
import { blameFiles, straightHistories } from "../../src/report/range/blames.ts";
import { Sandbox } from "../support/sandbox.ts";

const lines = (name, count = 12) => Array.from({ length: count }, (_, n) => `${name} line ${n}\n`).join("");

/** Checks that `base..HEAD` is blamed as git does it, and returns the paths that have straight histories. */
async function expectAsGit(repo) {
  const [context, checkout] = [repo.context(), findCheckout(repo.path)];
  const workspace = withGitProgram(context, checkout);
  const git = installedProvider(workspace.git, checkout, repo.sandbox.root);
  const [base, tip] = [await git.resolve("base"), await git.resolve("HEAD")];
  const plain = (await git.log(tip, { exclude: [base] })).filter(({ parents }) => parents.length < 2);
  const changes = await git.diff(base, tip);
  const files = (await diffsOf(git, changes)).filter(({ after }) => after);
  const histories = straightHistories(changes, plain, await git.commitDiffs(plain));
  const inRange = new Set(plain.map(({ id }) => id));
  async function origins(known) {
    const blamed = await blameFiles({ ...workspace, context }, `${base}..${tip}`, files, known);
    const place = ({ origin, number }) => inRange.has(origin.commit) && `${origin.commit} ${origin.path}:${number}`;
    return Object.fromEntries(files.map(({ path }) => [path, blamed.get(path).map(place)]));
  }
  const expected = await origins(new Map());
  expect(Object.values(expected).flat().some(Boolean)).toBe(true);
  expect(await origins(histories)).toEqual(expected);
  return [...histories.keys()].sort();
}

function based(files) {
  const repo = new Sandbox().repo("shop", files);
  repo.git("tag", "base");
  return repo;
}

test.each([1, 2, 3])("patches trace repeated, blank and indented lines as git blame does (seed %d)", async (seed) => {
  const { below, code } = generator(Math.imul(seed, 0x9e3779b1) >>> 0);
  const block = () => Array.from({ length: below(6) }, () => ["\n", "}\n", "  }\n", code(1), code(1)][below(5)]);
  const texts = { "long.js": Array.from({ length: 80 }, block).flat(), "short.js": block(), "new.js": [] };
  const repo = based({ "long.js": texts["long.js"].join(""), "short.js": texts["short.js"].join("") });
  for (let commit = 0; commit < 8; commit++) {
    for (const [path, text] of Object.entries(texts)) {
      for (const added of [block(), block(), [code(1)]]) text.splice(below(text.length + 1), below(4), ...added);
      repo.write({ [path]: text.join("") });
    }
    repo.commit(`Step ${commit}`);
  }
  expect(await expectAsGit(repo)).toEqual(["long.js", "new.js", "short.js"]);
});

test("git is asked about a move, a merge of two changes, a revert and a change of white space", async () => {
  const names = ["moved", "merged", "reverted", "indented", "side"];
  const repo = based(Object.fromEntries(names.map((name) => [name, lines(name)])));
  repo.git("switch", "-qc", "other");
  repo.write({ merged: `top\n${lines("merged")}`, side: lines("side", 14) }).commit("On the side");
  repo.git("switch", "-q", "-");
  repo.write({ merged: lines("merged", 13), reverted: "gone\n", indented: lines("indented", 13) }).commit("Change");
  repo.write({ reverted: lines("reverted"), indented: lines("  indented", 13) }).commit("Revert and indent");
  repo.git("mv", "moved", "renamed");
  repo.write({ renamed: lines("moved", 13), reverted: lines("reverted", 13) }).commit("Move");
  repo.git("merge", "-q", "-m", "Merge", "other");
  expect(await expectAsGit(repo)).toEqual(["indented", "side"]);
});
