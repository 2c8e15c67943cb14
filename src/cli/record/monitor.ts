import { startMonitor } from "../../app/monitor.ts";
import type { Context } from "../../system/context.ts";
import { Failure } from "../../system/failure.ts";
import { isTerminal } from "../../system/tty.ts";
import { counted } from "../../text/format.ts";
import { printable } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import type { Command } from "../command.ts";

export const command: Command = {
  usage: "[message] [-- command]",
  summary: "Track any tool by watching files while it runs",
  about:
    "Runs the command, or else your shell, and records the files that change until it exits. The message is the session's prompt. The exit status is the command's.",
  examples: {
    'monitor "Refactor the parser"': "Open a shell, and record until you leave it",
    'monitor "Add types" -- aider src/parser.ts': "Record one run of a tool that has no hooks",
  },
  async run(terminal, input) {
    const { context } = terminal;
    const [program = shellOf(context), ...args] = input.rest;
    const path = Bun.which(program, { PATH: context.env.PATH ?? "", cwd: context.cwd });
    if (!path) throw new Failure(`There is no program ${program} to run`);
    const monitor = await startMonitor(await terminal.runtime(), terminal.checkout(), input.args[0]);
    if (!monitor) terminal.say("Not recording: the setting `enabled` is false.");
    else if (input.rest.length === 0) terminal.say("Recording. Leave this shell to end the session.");

    const child = Bun.spawn([path, ...args], {
      cwd: context.cwd,
      env: context.env,
      stdio: ["inherit", "inherit", "inherit"],
    });
    // A terminal sends Ctrl+C to the command itself, and some tools take a second one as an order to quit.
    const atTerminal = isTerminal(0);
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => (signal !== "SIGINT" || !atTerminal) && child.kill(signal));
    }
    const status = await child.exited;

    const result = await monitor?.stop();
    if (result) {
      const lines = result.troubles.map(({ kind, reason }) => `${kind}: ${printable(reason)}`);
      terminal.say(
        [`Recorded ${counted(result.files, "changed file")} in session ${shortId(result.key)}.`, ...lines].join("\n"),
      );
    }
    return status;
  },
};

const shellOf = ({ env, platform }: Context): string =>
  env.SHELL || (platform === "win32" ? env.COMSPEC || "cmd.exe" : "/bin/sh");
