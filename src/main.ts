import { runHook } from "./capture/hook.ts";
import { processContext } from "./system/context.ts";

const argv = process.argv.slice(2);
const context = processContext();

if (argv[0] === "hook" && !argv.includes("--help") && !argv.includes("-h")) {
  await runHook(context, argv.slice(1), Math.floor(performance.timeOrigin));
  // A stdin that was left open must not keep the hook alive.
  process.exit(0);
}

const { runCli } = await import("./cli/run.ts");
process.exitCode = await runCli(context, argv);
