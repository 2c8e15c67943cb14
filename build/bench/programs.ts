/** The programs that are timed, each as a user's machine would have it some time after it was installed. */
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BYTECODE, compile, projectRoot } from "../compile.ts";

const YARDSTICKS = {
  empty: "",
  parse: `
for (const path of (await Bun.file(process.argv[2]).text()).split("\\n")) {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of Bun.file(path).stream()) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\\n");
    rest = lines.pop();
    for (const line of lines) if (line) JSON.parse(line);
  }
}`,
};

function run(command: string[], env: Record<string, string | undefined>): void {
  const { success, stderr } = Bun.spawnSync(command, { env });
  if (!success) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
}

/** A file that was just written is cached in larger pages than one read from disk, and starts faster. Only Linux lets us drop them. */
function evicted(path: string): string {
  if (process.platform === "linux")
    run(["dd", `of=${path}`, "oflag=nocache", "conv=notrunc,fdatasync", "count=0"], { PATH: process.env.PATH });
  return path;
}

export function installConvtrack(folder: string): string {
  const env = { PATH: process.env.PATH, HOME: folder, CONVTRACK_INSTALL_DIR: folder };
  run(["sh", join(projectRoot, "install.sh")], env);
  return evicted(join(folder, "convtrack"));
}

/** Compiles it into `folder`, unless it is there. */
export function yardstickProgram(folder: string, name: keyof typeof YARDSTICKS): string {
  const path = join(folder, name);
  if (existsSync(path)) return path;
  writeFileSync(`${path}.ts`, YARDSTICKS[name]);
  return evicted(compile(`${path}.ts`, path, BYTECODE));
}
