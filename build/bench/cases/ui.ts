import { basename } from "node:path";
import { fillStore, makeRepository } from "../data.ts";
import type { Cases } from "../harness.ts";
import { writeTranscript } from "../transcript.ts";
import { startUi } from "../ui-server.ts";

const QUERIES = {
  "History's sessions": "sessions?limit=25",
  "History's sessions of one assistant, branch and month": "sessions?limit=25&assistant=claude&branch=main&since=30d",
  "History's filters": "choices",
  "a search for two common words": "search?limit=25&query=retry+cache",
  "a search of one branch": "search?limit=25&query=retry+cache&branch=main",
  "a search for a word that is half typed": "search?limit=25&query=timeo",
  "the first answer of a 5,000-item conversation": "session?id=LONG",
  "one of its turns, whole": "session_turns?id=LONG&whole=9",
  "Usage by day": "stats?by=day",
};

export const cases: Cases = async (bench, scale) => {
  const root = makeRepository(bench, "ui", 100);
  fillStore(bench, root, 100_000 * scale);
  const long = writeTranscript(bench, 16 * scale, { cwd: root });
  bench.exec(root, [bench.binary, "import", long]);
  for (const command of ["stats", "flush"]) bench.exec(root, [bench.binary, command]);

  async function firstScreen(): Promise<number> {
    const began = performance.now();
    await using server = await startUi(bench, root);
    for (const path of ["", "api/repositories", "api/choices", "api/sessions?limit=25"]) await server.get(path);
    return performance.now() - began;
  }
  await bench.time({ work: "`ui`, from its start to all that its first screen needs", run: firstScreen, runs: 11 });

  await using server = await startUi(bench, root);
  for (const [name, path] of Object.entries(QUERIES)) {
    const run = () => server.get(`api/${path.replace("LONG", basename(long, ".jsonl"))}`);
    await bench.time({ work: `\`ui\`, ${name}`, run, target: 5, runs: 21 });
  }
};
