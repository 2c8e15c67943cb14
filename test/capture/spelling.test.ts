/**
 * Disks that take several spellings for one name. A second spelling is played by a hard link that git ignores, and the
 * repository has the settings that `git init` writes on such a disk.
 */
import { expect, test } from "bun:test";
import { existsSync, linkSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { pendingIn, promptsOn, query, shop } from "../support/shop.ts";

const OLD = "export const timeout = 30;\n";
const [NFC, NFD] = ["NFC", "NFD"].map((form) => "src/café.ts".normalize(form));

function withAlias(tracked, alias, settings = ["ignoreCase", "precomposeUnicode"]) {
  const made = shop({ files: { [tracked]: OLD } });
  const { repo } = made;
  for (const name of ["ignoreCase", "precomposeUnicode"])
    repo.git("config", `core.${name}`, `${settings.includes(name)}`);
  mkdirSync(dirname(repo.file(alias)), { recursive: true });
  if (!existsSync(repo.file(alias))) linkSync(repo.file(tracked), repo.file(alias));
  repo.write({ ".git/info/exclude": `/${alias}\n` });
  return made;
}

const SPELLINGS = [
  ["in another case", "src/config.ts", "SRC/Config.ts"],
  ["in NFD", NFC, NFD],
  ["in NFD and another case", NFC, NFD.toUpperCase()],
];

test.each(SPELLINGS)("an edit of a file named %s reaches its commit", (_, tracked, alias) => {
  const { repo, session } = withAlias(tracked, alias);
  session.prompt("Raise it").edit(alias, "= 30", "= 60").stop();
  repo.git("commit", "-qam", "Subject");
  expect([promptsOn(repo), pendingIn(repo)]).toEqual([["Raise it"], []]);
  for (const name of [tracked, alias]) expect(repo.flush().json("why", `${name}:1`).ai.prompt).toBe("Raise it");
  expect(repo.json("sessions", "--file", alias).sessions).toHaveLength(1);
});

test.each(SPELLINGS)("so does a command's, which names it %s", (_, tracked, alias) => {
  const { repo, session } = withAlias(tracked, alias);
  session.prompt("Add retries").shell(`echo 'export const retries = 3;' >> '${alias}'`).stop();
  repo.flush().git("commit", "-qam", "Subject");
  expect(promptsOn(repo)).toEqual(["Add retries"]);
  expect(repo.flush().json("why", `${tracked}:2`).ai).toMatchObject({ prompt: "Add retries", evidence: "inferred" });
});

test("a new file goes by its folder's tracked name, and is composed only by the git of macOS", () => {
  const { repo, session } = withAlias("src/config.ts", "SRC/config.ts");
  session.prompt("Add one").write(`SRC/${NFD.slice(4)}`, OLD);
  expect(query(repo, "SELECT path FROM edits")).toEqual([{ path: repo.sandbox.platform === "darwin" ? NFC : NFD }]);
});

test.skipIf(process.platform !== "linux")("on a disk that tells them apart, they are two files", () => {
  const { repo, session } = withAlias("src/config.ts", "src/Config.ts", []);
  session.prompt("Raise it").edit("src/Config.ts", "= 30", "= 60").stop();
  repo.git("commit", "-qam", "Subject");
  expect(promptsOn(repo)).toEqual([]);
});
