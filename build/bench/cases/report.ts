import { join } from "node:path";
import type { Cases } from "../harness.ts";
import { writeTranscript } from "../transcript.ts";

export const cases: Cases = async (bench, scale) => {
  const megabytes = 20 * scale;
  const transcript = writeTranscript(bench, megabytes);
  const command = [bench.binary, "report", transcript, "--output", join(bench.root, "report.html")];
  await bench.time({ work: `\`report\` of a ${megabytes} MB transcript`, run: { command }, parse: [transcript] });
};
