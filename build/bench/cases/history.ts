import { rmSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../../../src/system/folders.ts";
import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { writeTranscript } from "../transcript.ts";

const SESSIONS = 270;
const CHECKOUTS = 30;

export const cases: Cases = async (bench, scale) => {
  const cwd = makeRepository(bench, "history", 5000);
  const run = (...args: string[]) => ({ command: [bench.binary, ...args], cwd });

  const home = bench.useHome("home-import");
  const megabytes = 350 * scale;
  const transcripts = Array.from({ length: SESSIONS }, (_, index) =>
    writeTranscript(bench, megabytes / SESSIONS, {
      path: join(home, ".claude/projects/shop", `${crypto.randomUUID()}.jsonl`),
      cwd: `/home/dev${index % CHECKOUTS}/shop`,
      seed: index + 1,
    }),
  );
  const prepare = () => rmSync(dataFolder(bench.context(cwd)), { recursive: true, force: true, maxRetries: 5 });
  const settle = () => void bench.exec(cwd, run("flush").command);
  await bench.time({
    work: `First \`import\` of ${Math.round(megabytes)} MB from ${CHECKOUTS} checkouts that are gone`,
    run: { ...run("import", "--repo", "."), prepare, settle },
    parse: transcripts,
    runs: 3,
    target: 4,
    targetMegabytes: 300,
  });

  prepare();
  fillStore(bench, cwd, 100_000 * scale);
  bench.exec(cwd, run("import", "--repo", ".").command);
  for (const command of ["import", "stats", "flush"]) bench.exec(cwd, run(command).command);
  await bench.time({ work: "`import` with nothing new", run: run("import"), target: 6 });
  await bench.time({ work: "`search` for a rare identifier", run: run("search", "order_token42"), target: 6 });
  await bench.time({ work: "`search` for two common words", run: run("search", "retry", "cache"), target: 6 });
  const phrase = run("search", "fix the login timeout");
  await bench.time({ work: "`search` for four words that are each in most turns", run: phrase, target: 6 });
  await bench.time({ work: "`stats`", run: run("stats"), target: 6 });
  rmSync(home, { recursive: true });
};
