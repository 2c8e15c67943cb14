import { runHook } from "./app/hook.ts";
import { processContext } from "./system/context.ts";

/**
 * Events are compared with file times, which come from a clock that runs a few milliseconds behind. So an event is
 * dated from when its process was asked for, which is at least this long before Bun notes the time.
 */
const SPAWN_MS = 1;

const argv = process.argv.slice(2);
const context = processContext();

if (argv[0] === "hook" && !argv.includes("--help") && !argv.includes("-h")) {
  await runHook(context, argv.slice(1), Math.floor(performance.timeOrigin) - SPAWN_MS);
  // A stdin that was left open must not keep the hook alive.
  process.exit(0);
}

const { runCli } = await import("./cli/run.ts");
process.exitCode = await runCli(context, argv);
