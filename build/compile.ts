import { join } from "node:path";

export const projectRoot = join(import.meta.dir, "..");

/** Without the two `--no-compile-autoload` flags, a repository's `.env` and `bunfig.toml` would run inside our hooks. */
const FLAGS = [
  "--compile",
  "--bytecode",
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

/** Compiles a program into one executable and returns its path. */
export function compile(entry: string, outfile: string, extraFlags: string[] = []): string {
  const command = [process.execPath, "build", ...FLAGS, ...extraFlags, entry, "--outfile", outfile];
  const { exitCode, stderr } = Bun.spawnSync(command, { cwd: projectRoot });
  if (exitCode !== 0) throw new Error(`Could not compile ${entry}:\n${stderr}`);
  return outfile;
}

export const compileConvtrack = (outfile = join(projectRoot, "dist", "convtrack"), extraFlags: string[] = []): string =>
  compile("src/main.ts", outfile, [...CONVTRACK_FLAGS, ...extraFlags]);

if (import.meta.main) console.log(compileConvtrack(process.argv[2]));
