import { basename } from "node:path";
import { listSessions } from "../../provenance/sessions.ts";
import { excerpt } from "../../text/inert.ts";
import { shortIds } from "../../text/short-id.ts";
import { type Command, integerOption } from "../command.ts";
import { columns } from "../layout.ts";

export const command: Command = {
  summary: "List recent sessions",
  options: {
    "--all": "Those of every repository, as outside one",
    "--limit <n>": "How many to list (default 10)",
    "--json": "Print JSON",
  },
  examples: { sessions: "This repository's latest sessions", "sessions --all --limit 50": "The last 50 anywhere" },
  async run(terminal, input) {
    const limit = integerOption(input, "limit");
    const checkout = input.flag("all") ? undefined : terminal.findCheckout();
    const list = listSessions(await terminal.runtime(), checkout, limit);
    if (input.flag("json")) return terminal.json(list);
    if (list.sessions.length === 0) {
      return terminal.say(
        "No sessions yet. `convtrack init` starts recording, and `convtrack import` takes in past ones.",
      );
    }
    const { cyan, dim } = terminal.colors;
    const heading = [
      "Session",
      "Assistant",
      "Last active",
      checkout ? "Branch" : "Folder",
      "Prompts",
      "Pending",
      "First prompt",
    ];
    const idOf = shortIds(list.sessions.map((session) => session.session_id));
    const rows = list.sessions.map((session) => [
      cyan(idOf(session.session_id)),
      session.assistant,
      session.last_active,
      excerpt(checkout ? (session.branch ?? "") : basename(session.repo_path), 24),
      String(session.total_prompts),
      String(session.uncommitted_prompts || ""),
      excerpt(session.first_prompt ?? "", 60),
    ]);
    terminal.print(columns([heading.map(dim), ...rows], { alignRight: [4, 5] }));
  },
};
