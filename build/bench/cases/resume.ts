import { join } from "node:path";
import { makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { writeTranscript } from "../transcript.ts";

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "resume", 100);
  const megabytes = 20 * scale;
  const path = join(bench.useHome("home-resume"), ".claude/projects/shop", `${crypto.randomUUID()}.jsonl`);
  const transcript = writeTranscript(bench, megabytes, { path, cwd });
  for (const command of ["import", "flush"]) bench.exec(cwd, [bench.binary, command]);
  const run = { command: [bench.binary, "resume", "--print"], cwd };
  await bench.time({ work: `\`resume --print\` of a ${megabytes} MB session`, run, parse: [transcript] });
};
