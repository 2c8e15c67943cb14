/** `bun run release [--base-url URL] [--output DIR] [platform…]` writes everything that a release publishes. */
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { optionalDependencies } from "../../package.json";
import { BYTECODE, compileConvtrack, FASTEST, projectRoot } from "../compile.ts";
import { EXTENSION, packExtension } from "./extension.ts";
import { NOTICES, thirdPartyNotices } from "./notices.ts";

/** Each platform's name, with the package that holds its Bun. The lockfile pins these by hash. */
const RUNTIMES = new Map(
  Object.keys(optionalDependencies).map((name) => [name.replace("@oven/bun-", "").replace("aarch64", "arm64"), name]),
);

function run(command: string[], cwd: string): void {
  const { success, stderr } = Bun.spawnSync(command, { cwd });
  if (!success) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
}

/** Installs one platform's Bun under `stage`, and returns its path. */
function fetchRuntime(platform: string, stage: string): string {
  const [os, cpu, libc = "glibc"] = platform.replace("windows", "win32").split("-");
  for (const file of ["package.json", "bun.lock"]) copyFileSync(join(projectRoot, file), join(stage, file));
  const flags = [
    "--frozen-lockfile",
    "--production",
    "--ignore-scripts",
    `--os=${os}`,
    `--cpu=${cpu}`,
    `--libc=${libc}`,
  ];
  run([process.execPath, "install", ...flags], stage);
  return join(stage, "node_modules", RUNTIMES.get(platform) ?? "", "bin", os === "win32" ? "bun.exe" : "bun");
}

/** Returns the archive's name. */
function pack(platform: string, output: string): string {
  const stage = mkdtempSync(join(tmpdir(), "convtrack-release-"));
  const program = platform.startsWith("windows") ? "convtrack.exe" : "convtrack";
  const archive = `convtrack-${platform}.tar.gz`;
  try {
    const runtime = fetchRuntime(platform, stage);
    const isOurs = readFileSync(runtime).equals(readFileSync(process.execPath));
    const crossFlags = [...BYTECODE, `--target=bun-${platform}`, `--compile-executable-path=${runtime}`];
    compileConvtrack(join(stage, program), isOurs ? FASTEST : crossFlags);
    copyFileSync(join(projectRoot, "LICENSE"), join(stage, "LICENSE"));
    copyFileSync(join(output, NOTICES), join(stage, NOTICES));
    run(["tar", "-czf", join(output, archive), program, "LICENSE", NOTICES], stage);
    return archive;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "base-url": { type: "string", default: "" }, output: { type: "string", default: "dist/release" } },
});
const unknown = positionals.find((platform) => !RUNTIMES.has(platform));
if (unknown) refuse(`There is no platform ${unknown}. Choose from ${[...RUNTIMES.keys()].join(", ")}.`);
const url = values["base-url"];
if (!/^(https?:\/\/[^\s']+)?$/.test(url)) refuse("--base-url must be an http or https URL, without quotes or spaces.");

const output = resolve(projectRoot, values.output);
mkdirSync(output, { recursive: true });
writeFileSync(join(output, NOTICES), thirdPartyNotices());
const installer = readFileSync(join(projectRoot, "install.sh"), "utf8");
writeFileSync(
  join(output, "install.sh"),
  installer.replace("release_url=''", () => `release_url='${url}'`),
);
await packExtension(join(output, EXTENSION));
const files = ["install.sh", EXTENSION];
for (const platform of positionals.length ? positionals : RUNTIMES.keys()) {
  files.push(pack(platform, output));
  console.log(join(output, files.at(-1) ?? ""));
}
const sums = files.map((file) => `${Bun.SHA256.hash(readFileSync(join(output, file)), "hex")}  ${file}\n`);
writeFileSync(join(output, "SHA256SUMS"), sums.join(""));
if (!url) console.log("No --base-url was given, so this install.sh needs CONVTRACK_BASE_URL.");
