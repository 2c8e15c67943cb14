import { withGitProgram } from "../../attribution/git-program-workspace.ts";
import { type LoggedCommit, lineLog } from "../../attribution/queries/log.ts";
import { counted, grouped, localTime } from "../../text/format.ts";
import { excerpt } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import { type Command, integerOption } from "../command.ts";
import type { Colors } from "../terminal.ts";
import { suggestFetch, warn } from "./tracing.ts";

const SCREENFUL = 20;

export const command: Command = {
  usage: "[range]",
  summary: "List commits with the prompts that wrote them",
  about: `Shows how many of each commit's added lines an assistant wrote, and for which prompts. The range is read as
\`git log\` reads it. With none, a terminal shows the last ${SCREENFUL} commits, and a pipe or --json gets them all.`,
  options: { "-n, --limit <n>": "Show at most this many commits", "--json": "Print JSON" },
  examples: { log: "The latest commits", "log main..HEAD": "The commits of this branch" },
  async run(terminal, input) {
    const [range] = input.args;
    const asked = integerOption(input, "limit");
    const limit = asked ?? (terminal.interactive && !input.flag("json") && !range ? SCREENFUL : undefined);
    const checkout = terminal.checkout();
    const { warnings, ...log } = await lineLog(await terminal.runtime(), checkout, { range, limit });
    warn(terminal, warnings);
    if (input.flag("json")) return terminal.json(log);
    if (log.commits.length === 0)
      return terminal.say(range ? "That range has no commits." : "There are no commits yet.");
    terminal.print(log.commits.map((commit) => render(commit, terminal.colors)).join("\n"));
    if (!asked && log.commits.length === limit) terminal.say("Give a range or --limit to see more.");
    if (!log.commits.some(({ ai_lines }) => ai_lines))
      suggestFetch(terminal, withGitProgram(terminal.context, checkout).git);
  },
};

function render(commit: LoggedCommit, { cyan, dim, yellow }: Colors): string {
  const { added_lines, ai_lines, recorded, ai_co_authors } = commit;
  const added = counted(added_lines, "added line");
  const share = recorded
    ? [`${grouped(ai_lines)} of ${added} by AI`]
    : [added_lines ? `${added}, not recorded` : "not recorded"];
  if (ai_lines === 0 && ai_co_authors.length > 0) share.push(`co-authored by ${ai_co_authors.join(", ")}`);
  const facts = [commit.author, localTime(Date.parse(commit.authored_at)), ...share].join(" · ");
  return [
    `${yellow(commit.commit.slice(0, 8))} ${commit.subject}  ${dim(facts)}`,
    ...commit.sessions.flatMap(({ session_id, assistant, model, ai_lines, prompts }) => [
      `  ${cyan(`${assistant} ${shortId(session_id)}`)}  ${dim([model, counted(ai_lines, "line")].filter(Boolean).join(" · "))}`,
      ...prompts.map((prompt) => `    > ${excerpt(prompt, 110)}`),
    ]),
  ].join("\n");
}
