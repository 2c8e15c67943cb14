import { rmSync } from "node:fs";
import type { Cases } from "../harness.ts";
import { writeTranscript } from "../transcript.ts";

const EVERYTHING = ["--user", "--assistant", "--tools"];

export const cases: Cases = async (bench, scale) => {
  for (const megabytes of [113 * scale, 1000 * scale]) {
    const path = writeTranscript(bench, megabytes);
    const read = (...flags: string[]) => ({ command: [bench.binary, "read", path, ...EVERYTHING, ...flags] });
    const size = `${Math.round(megabytes)} MB`;
    const whole = { parse: [path], target: 2.5, targetMegabytes: 150, runs: megabytes > 500 ? 1 : 5 };
    await bench.time({ work: `\`read\` of ${size}, everything`, run: read(), ...whole });
    await bench.time({ work: `\`read --last 50\` of ${size}`, run: read("--last", "50"), target: 4 });
    rmSync(path);
  }
};
