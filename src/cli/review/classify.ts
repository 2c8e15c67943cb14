import { redactorFor } from "../../config/redactor.ts";
import { diffsBetween, workTreeDiffs } from "../../git/file-diffs.ts";
import { resolveRange } from "../../git/range.ts";
import { classifyAll, isAtLeast, LEVELS } from "../../impact/classify.ts";
import { findBuild, pullRequestRange } from "../../impact/pull-request.ts";
import type { Change, FileDiff } from "../../model/change.ts";
import { withGit } from "../../runtime/git-workspace.ts";
import { Failure } from "../../system/failure.ts";
import { counted } from "../../text/format.ts";
import { excerpt } from "../../text/inert.ts";
import { type Command, choiceOption, type Input, misuse } from "../command.ts";
import type { Colors, Terminal } from "../terminal.ts";

export const command: Command = {
  usage: "[range]",
  summary: "Rate each changed file's impact as high, mid or low",
  about:
    "A range is `a..b`, `a...b` or one commit. Without one, the work tree is compared with HEAD, untracked files included. In a pull request's job on GitHub Actions, GitLab CI or Azure Pipelines, the default is that pull request.",
  options: {
    "--staged": "Compare the index with HEAD",
    "--fail-on <level>": "Exit 1 if a change has this impact or more: high, mid or low",
    "--json": "Print JSON",
  },
  examples: {
    classify: "Rate what you have not committed",
    "classify main...HEAD": "Rate this branch",
    "classify --fail-on high": "Fail a CI job on a high-impact change",
  },
  async run(terminal, input) {
    const floor = choiceOption(input, "fail-on", LEVELS);
    const config = terminal.config();
    const redact = redactorFor(config);
    const changes = classifyAll(await readDiffs(terminal, input, !!floor), config.settings);
    for (const change of changes) change.reasons = change.reasons.map(redact);

    if (input.flag("json"))
      terminal.json({ changes: changes.map(({ path, level, reasons }) => ({ path, level, reasons })) });
    else if (changes.length === 0) terminal.say("No file has changed.");
    else terminal.print(render(changes, terminal.colors));

    const failing = floor ? changes.filter(({ level }) => isAtLeast(level, floor)).length : 0;
    if (failing > 0)
      terminal.say(
        `${counted(failing, "change has", "changes have")} ${floor} impact${floor === "high" ? "" : " or more"}.`,
      );
    return failing > 0 ? 1 : 0;
  },
};

async function readDiffs(terminal: Terminal, input: Input, isGate: boolean): Promise<FileDiff[]> {
  const [text] = input.args;
  const staged = input.flag("staged");
  if (text !== undefined && staged) throw misuse("--staged compares the index with HEAD, so it takes no range");
  if (text === "") throw misuse("The range is empty", "If it comes from a variable, that variable is not set.");
  const { env } = terminal.context;
  const { checkout, git } = withGit(terminal.workspace());
  if (staged) return diffsBetween(git, (await git.head()).commit, { index: true });

  const range = text ? await resolveRange(git, checkout, text) : await pullRequestRange(env, git);
  if (range) return diffsBetween(git, range.base, range.tip);
  const diffs = await workTreeDiffs(git, checkout);
  // A fresh checkout has nothing uncommitted, so a gate would pass whatever had been pushed.
  if (isGate && (findBuild(env) || (env.CI && diffs.length === 0))) {
    throw new Failure("This CI job names no pull request, so there is no base to compare with", {
      hint: "Give a range, as in `convtrack classify origin/main...HEAD`.",
    });
  }
  return diffs;
}

function render(changes: Change[], { bold, dim, red, yellow, green }: Colors): string {
  const paint = { high: red, mid: yellow, low: green };
  const lines = changes.flatMap(({ path, level, reasons }) => [
    `${paint[level](level.padEnd(4))}  ${bold(excerpt(path, 500))}`,
    ...reasons.map((reason) => `        ${level === "low" ? dim(reason) : reason}`),
  ]);
  const counts = LEVELS.map((level) => `${changes.filter((change) => change.level === level).length} ${level}`);
  return [...lines, "", `${counted(changes.length, "file")}: ${counts.join(", ")}`].join("\n");
}
