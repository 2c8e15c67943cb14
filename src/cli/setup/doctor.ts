import { version } from "../../../package.json";
import { diagnose } from "../../app/doctor.ts";
import { counted } from "../../text/format.ts";
import { printable } from "../../text/inert.ts";
import type { Command } from "../command.ts";
import { columns } from "../layout.ts";

export const command: Command = {
  summary: "Check that recording works, and say how to mend it",
  about:
    "Sends a test event through the binary that the hooks call, and checks the store, the settings, each assistant's hooks and git's. It exits 1 if something that should be recorded is not. The report holds no prompts.",
  options: { "--json": "Print JSON" },
  examples: { doctor: "Check this repository" },
  async run(terminal, input) {
    const findings = await diagnose(terminal.context, terminal.findCheckout());
    const failures = findings.filter((finding) => finding.status === "failed").length;
    if (input.flag("json")) {
      terminal.json({ version, ok: !failures, checks: findings.map((each) => ({ ...each, hint: each.hint ?? null })) });
      return failures ? 1 : 0;
    }
    const { green, yellow, red, dim, bold } = terminal.colors;
    const marks = { ok: green("✓"), warning: yellow("!"), failed: red("✗") };
    const rows = findings.flatMap(({ status, subject, message, hint }) => [
      [`${marks[status]} ${subject}`, printable(message)],
      ...(hint ? [["", dim(printable(hint))]] : []),
    ]);
    terminal.print(`convtrack ${version} on ${process.platform} ${process.arch}\n\n${columns(rows)}\n`);
    terminal.print(bold(failures ? `Found ${counted(failures, "problem")}.` : "Found no problems."));
    return failures ? 1 : 0;
  },
};
