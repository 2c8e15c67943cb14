import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../build/compile.ts";

const lockText = readFileSync(join(projectRoot, "bun.lock"), "utf8");
const FREE = /^(MIT|ISC|0BSD|BSD-[23]-Clause|Zlib|CC0-1\.0|BlueOak-1\.0\.0|(Apache|Artistic|MPL|Python)-2\.0)$/;

test("the lock file names no registry, so it installs from whichever one the user has", () =>
  expect(lockText).not.toContain("://"));

test("every locked package that this platform installs has a free licence", () => {
  const manifests = Object.keys(Bun.JSONC.parse(lockText).packages)
    .map((key) => join(projectRoot, key.replace(/(@[^/]+\/)?[^/]+/g, "node_modules/$&"), "package.json"))
    .filter(existsSync)
    .map((path) => JSON.parse(readFileSync(path, "utf8")));
  const isFree = ({ license = "" }) => license.split(/[()]| AND | OR /).every((id) => !id || FREE.test(id)) && license;
  expect(manifests.map(({ name }) => name)).toContain("@vscode/vsce");
  expect(manifests.filter((manifest) => !isFree(manifest)).map(({ name }) => name)).toEqual([]);
});
