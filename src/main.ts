import { processContext } from "./system/context.ts";

const { runCli } = await import("./cli/run.ts");
process.exitCode = await runCli(processContext(), process.argv.slice(2));
