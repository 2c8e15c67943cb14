/**
 * Prints the path of the npm package's native binary, compiling it first if need be. It lives in the data folder:
 * hooks name it for good, while `node_modules` and npx's cache come and go, and may be read-only.
 */
import { existsSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { processContext } from "../../src/system/context.ts";
import { makePrivateFolder, readText, writeAtomically } from "../../src/system/files.ts";
import { dataFolder } from "../../src/system/folders.ts";
import { BYTECODE, compileConvtrack, projectRoot } from "../compile.ts";

const folder = join(dataFolder({ ...processContext(), cwd: process.argv[2] ?? "" }), "bin");
const name = process.platform === "win32" ? "convtrack.exe" : "convtrack";
const [binary, stampFile] = [join(folder, name), join(folder, "version")];

// Two commits installed from git can share a version, so the time of installation tells them apart.
const installedAt = Math.floor(statSync(join(projectRoot, "package.json")).ctimeMs);
const [builtVersion = "0.0.0", builtFrom = 0] = readText(stampFile)?.split(" ") ?? [];

// Never backwards: an older binary would refuse a store that a newer one has migrated.
if (!existsSync(binary) || (Bun.semver.order(version, builtVersion) || installedAt - Number(builtFrom)) > 0) {
  if (process.stderr.isTTY) console.error(`Compiling convtrack ${version} for this machine`);
  const stage = mkdtempSync(join(makePrivateFolder(folder), "build-"));
  try {
    renameSync(compileConvtrack(join(stage, name), BYTECODE), binary);
    writeAtomically(stampFile, `${version} ${installedAt}`);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
console.log(binary);
