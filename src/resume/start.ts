/** Runs an assistant on the person's terminal, with no shell in between, and waits for it. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BRIEF_LEAD, markedAsBrief } from "../assistants/hand-off.ts";
import type { Context } from "../system/context.ts";
import { Failure, messageOf } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { briefsFolder } from "../system/folders.ts";
import type { Start } from "./resume.ts";

function spawn({ env }: Context, { program, folder, searchPath }: Start, args: string[]) {
  try {
    return Bun.spawn([program, ...args], {
      cwd: folder,
      env: { ...env, PATH: searchPath, PWD: folder },
      stdio: ["inherit", "inherit", "inherit"],
    });
  } catch (error) {
    throw new Failure(`${program} could not be started: ${messageOf(error)}`);
  }
}

async function run(context: Context, start: Start, args: string[]): Promise<number> {
  const child = spawn(context, start, args);
  // The terminal sends these to the assistant too, whose they are to answer.
  for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  return child.exited;
}

/** Returns the assistant's exit status. A brief is a file that only the user can read, and that lasts until then. */
export async function startAssistant(context: Context, start: Start): Promise<number> {
  if (start.type === "reopen") return run(context, start, start.args);
  const folder = makePrivateFolder(briefsFolder(context));
  const path = join(folder, `${crypto.randomUUID()}.md`);
  const prompt = (mention = path) =>
    markedAsBrief(start.sessionKey, ` ${BRIEF_LEAD} earlier work. Read the brief in ${mention} and go on from it. `);
  try {
    writeFileSync(path, `${start.brief}\n`, { flag: "wx", mode: 0o600 });
    return await run(context, start, start.launcher.begin({ folder, path, prompt }));
  } finally {
    rmSync(path, { force: true });
  }
}
