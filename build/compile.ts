import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";

export const projectRoot = join(import.meta.dir, "..");

/** Without the two `--no-compile-autoload` flags, a repository's `.env` and `bunfig.toml` would run inside our hooks. */
const FLAGS = [
  "--compile",
  "--format=esm",
  "--splitting",
  "--minify",
  "--trim",
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

const CONVTRACK_FLAGS = [
  // Each chunk that a command loads costs about 0.1 ms, so the small shared ones are folded together.
  "--min-chunk-size=16384",
  // The MCP SDK then takes its light schema validator, rather than load Ajv, which we never use.
  "--conditions=browser",
];

/** For any platform, from the source alone. */
export const BYTECODE = ["--bytecode"];

/**
 * Most of our commands end before a JIT would pay, so machine code is up to twice as fast. It needs the development
 * dependencies, and suits only the Bun that builds it. Bun calls it experimental, so it is used where the tests run it.
 * Without the inspector, the binary would refuse to start for anyone who has `--preload` in `BUN_OPTIONS`.
 */
export const FASTEST =
  process.platform === "linux" && process.arch === "x64" ? ["--aot", "--compile-inspector"] : BYTECODE;

/** Compiles a program into one executable and returns its path. */
export function compile(entry: string, outfile: string, flags: string[]): string {
  const command = [process.execPath, "build", ...FLAGS, ...flags, entry, "--outfile", outfile];
  const { exitCode, stderr } = Bun.spawnSync(command, { cwd: projectRoot });
  if (exitCode !== 0) throw new Error(`Could not compile ${entry}:\n${stderr}`);
  // Bun writes the file in small pieces, which the system then caches as small pages. A copy starts a fifth faster.
  copyFileSync(outfile, `${outfile}.copy`);
  renameSync(`${outfile}.copy`, outfile);
  return outfile;
}

export const compileConvtrack = (outfile = join(projectRoot, "dist", "convtrack"), flags = FASTEST): string =>
  compile("src/main.ts", outfile, [...CONVTRACK_FLAGS, ...flags]);

if (import.meta.main) console.log(compileConvtrack(process.argv[2]));
