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
  // A plugin does not wait for its hooks, which may then start out of order, so it gives the event's time.
  const given = argv.at(-1)?.startsWith("--at=") ? Number(argv.pop()?.slice("--at=".length)) : 0;
  await runHook(context, argv.slice(1), Math.floor(given > 0 ? given : performance.timeOrigin - SPAWN_MS));
  // A stdin that was left open must not keep the hook alive.
  process.exit(0);
}

if (Bun.isMainThread) {
  const { runCli } = await import("./cli/run.ts");
  process.exitCode = await runCli(context, argv);
} else {
  // The only other thread that we start is that of a large `import`.
  addEventListener("message", async ({ data }) => (await import("./import/read-ahead-thread.ts")).readAhead(data));
}
