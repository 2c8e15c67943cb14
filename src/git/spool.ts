import { closeSync, openSync, readSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { type GitProgram, startGit } from "./program.ts";

const CHUNK_BYTES = 1 << 18;
const POLL_MS = 2;

/**
 * Yields what git prints, by way of a nameless file in `folder`. A pipe holds only a few milliseconds of git's work,
 * so git and a busy reader would take turns rather than work side by side. Each chunk overwrites the last.
 */
export async function* spoolGit(git: GitProgram, args: string[], input: string, folder: string) {
  using cleanup = new DisposableStack();
  const path = join(folder, `${crypto.randomUUID()}.tmp`);
  // Each has a position of its own.
  const writer = cleanup.adopt(openSync(path, "wx", 0o600), closeSync);
  const reader = cleanup.adopt(openSync(path, "r"), closeSync);
  unlinkSync(path);
  const { child, finished } = startGit(git, args, input, writer);
  cleanup.defer(() => child.kill());

  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const ended = child.exited.then(() => false);
  for (let isRunning = true; isRunning; ) {
    isRunning = await Promise.race([ended, Bun.sleep(POLL_MS).then(() => true)]);
    for (let length = CHUNK_BYTES; length === CHUNK_BYTES; ) {
      length = readSync(reader, chunk);
      yield chunk.subarray(0, length);
    }
  }
  await finished();
}
