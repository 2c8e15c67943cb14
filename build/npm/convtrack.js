#!/usr/bin/env node
// The npm package's command. It hands over to the native binary, which is also what `init` then writes into hooks.
import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);
const here = fileURLToPath(new URL(".", import.meta.url));
const { optionalDependencies } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

function fail(message) {
  console.error(`convtrack: ${message}`);
  process.exit(process.argv[2] === "hook" ? 0 : 1);
}

function installed(name) {
  try {
    return require.resolve(`${name}/bin/${name.includes("windows") ? "bun.exe" : "bun"}`);
  } catch {
    return [];
  }
}

/** Some package managers install the Bun for glibc and the one for musl; only one of them starts. */
function nativeBinary() {
  for (const bun of Object.keys(optionalDependencies).flatMap(installed)) {
    // Bun runs in our folder: in the user's, it would obey that repository's bunfig.toml and .env.
    const options = { cwd: here, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
    const { error, status, stdout } = spawnSync(bun, ["native.ts", process.cwd()], options);
    if (!error) return status === 0 ? stdout.trimEnd() : fail("its binary could not be built");
  }
  return fail(`there is no Bun for ${process.platform}-${process.arch} here; install with optional dependencies`);
}

const child = spawn(nativeBinary(), process.argv.slice(2), { stdio: "inherit" });
// The terminal sends Ctrl-C to the child as well.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => process.exit(status ?? 128 + require("node:os").constants.signals[signal]));
