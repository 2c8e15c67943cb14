import { MAX_TITLE_CHARACTERS } from "../../forges/submit.ts";
import { withGit } from "../../runtime/git-workspace.ts";
import { Failure } from "../../system/failure.ts";
import { describePullRequest, openPullRequest } from "../../talk/pull-request.ts";
import { requireRemote } from "../../talk/remote.ts";
import { printable } from "../../text/inert.ts";
import { type Command, misuse } from "../command.ts";
import { ask, canAsk } from "./ask.ts";

export const command: Command = {
  summary: "Open or update the branch's pull request",
  about: `Pushes the branch, never by force, and describes it: its changes by impact, then the prompts behind its commits. A second run updates the same request and keeps what people wrote in it.`,
  options: {
    "-t, --title <title>": "The title; by default the subject of the first commit, which a terminal lets you change",
    "-B, --base <branch>": "The branch to merge into; by default defaultTargetBranch",
    "-H, --head <branch>": "The branch to propose; by default the one that is checked out",
    "-d, --draft": "Open it as a draft",
    "--imported": "Also publish the prompts that `import` traced to these commits",
    "--dry-run": "Print the description, and push and send nothing",
    "--json": "Print the result as JSON",
  },
  examples: {
    "pr --dry-run": "See what reviewers would read",
    'pr --title "Add login" --base develop': "Open a request against develop",
  },
  async run(terminal, input) {
    const [title, base, named] = ["title", "base", "head"].map((option) => input.text(option)?.trim());
    if (title === "" || base === "" || named === "") throw misuse("--title, --base and --head cannot be empty");
    const [workspace, runtime] = [withGit(terminal.workspace()), await terminal.runtime()];
    const imported = input.flag("imported");

    if (input.flag("dry-run")) {
      const description = await describePullRequest(runtime, workspace.checkout, workspace.config, {
        head: named,
        base,
        imported,
      });
      if (title) description.title = checked(title);
      if (input.flag("json")) return terminal.json(description);
      terminal.say(`Title: ${printable(description.title)}\n`);
      return terminal.print(description.body);
    }

    const head = named ?? (await workspace.git.head()).branch;
    if (!head) throw new Failure("HEAD is on no branch", { hint: "Switch to one, or name one with --head." });
    const remote = await requireRemote(workspace, head);
    const forge = (await remote.connection()).forge();
    if (!forge)
      throw new Failure("mergeRequestProvider is none", { hint: "`convtrack pr --dry-run` prints the body." });
    const { number, url, created, ...request } = await openPullRequest(runtime.store, workspace, remote, forge, {
      head,
      base,
      title: title && checked(title),
      imported,
      draft: input.flag("draft"),
      askTitle: canAsk() ? (proposed) => checked(ask(terminal, `Title [${proposed}]:`) || proposed) : undefined,
    });
    if (input.flag("json"))
      return terminal.json({ number: number ?? null, url: url ?? null, head, base: request.base, created });
    terminal.say(printable(`${created ? "Opened" : "Updated"} the pull request from ${head} into ${request.base}.`));
    if (url) terminal.print(printable(url));
  },
};

function checked(title: string): string {
  if (title.length <= MAX_TITLE_CHARACTERS && !/[\r\n]/.test(title)) return title;
  throw misuse(`A title must be one line of at most ${MAX_TITLE_CHARACTERS} characters`);
}
