import { type SessionSummary, sessionSummary } from "../../provenance/sessions.ts";
import { requireSession } from "../../store/find-sessions.ts";
import { excerpt, printable } from "../../text/inert.ts";
import type { Command } from "../command.ts";
import type { Colors } from "../terminal.ts";

export const command: Command = {
  usage: "[session]",
  summary: "Show one session's prompts, files and tools",
  about: "Name a session by any unique prefix of its id. With none, it is this repository's latest.",
  options: { "--json": "Print JSON" },
  examples: { show: "The latest session", "show 3f2a": "The session whose id begins with 3f2a" },
  async run(terminal, input) {
    const runtime = await terminal.runtime();
    const checkout = terminal.findCheckout();
    const summary = sessionSummary(runtime, requireSession(runtime.store, input.args[0], checkout), checkout);
    if (input.flag("json")) terminal.json(summary);
    else terminal.print(describe(summary, terminal.colors));
  },
};

function describe(summary: SessionSummary, { bold, dim, cyan, green }: Colors): string {
  const line = (...parts: (string | null)[]) => excerpt(parts.filter(Boolean).join(" · "), 300);
  const heading = [
    bold(`Session ${cyan(line(summary.session_id))}`),
    line(summary.assistant, summary.model, summary.repo_path, summary.branch),
    dim(`${summary.started_at} to ${summary.last_active}${summary.ended_at ? "" : ", still open"}`),
  ];
  const prompts = summary.prompts.map(({ timestamp, text, reply, commit_hash }, index) =>
    [
      `${bold(`${index + 1}.`)} ${dim(timestamp)}${commit_hash ? `  ${green(`commit ${commit_hash.slice(0, 8)}`)}` : ""}`,
      printable(text).replace(/^(?=.)/gm, "   "),
      ...(reply ? [dim(`   → ${excerpt(reply, 200)}`)] : []),
    ].join("\n"),
  );
  const section = (title: string, lines: string[]) =>
    lines.length ? [[bold(title), ...lines.map((each) => `   ${line(each)}`)].join("\n")] : [];
  const tools = Object.entries(summary.tools_used)
    .sort(([, a], [, b]) => b - a)
    .map(([tool, count]) => `${tool} ${count}`);
  return [
    heading.join("\n"),
    ...prompts,
    ...section("Files changed", summary.files_written),
    ...section("Files read", summary.files_read),
    ...section("Commands", summary.bash_commands_sample),
    ...section("Tools", tools.length ? [tools.join(", ")] : []),
  ].join("\n\n");
}
