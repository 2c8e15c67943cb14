import { countLines } from "../../attribution/notes/note.ts";
import { type Outgoing, sync } from "../../attribution/notes/sync.ts";
import { openNotes } from "../../attribution/notes-workspace.ts";
import { counted } from "../../text/format.ts";
import { excerpt } from "../../text/inert.ts";
import { type Command, misuse } from "../command.ts";
import type { Terminal } from "../terminal.ts";

/** Past this many commits the list is cut short, except in a dry run. */
const MAX_LISTED = 20;

export const command: Command = {
  usage: "[remote]",
  summary: "Share line attribution with your team through the git remote",
  about: `Fetches the remote's notes, merges them with yours, and pushes those of commits that the remote already has.
A note holds line ranges, the session, assistant and model, and the redacted beginning of each prompt.`,
  options: {
    "--fetch": "Only fetch",
    "--imported": "Also share what `import` attributed",
    "--dry-run": "Fetch, and list what would be shared",
  },
  examples: {
    sync: "Fetch and share",
    "sync --fetch": "Get your teammates' notes",
    "sync --imported --dry-run": "See what sharing the past would publish",
  },
  async run(terminal, input) {
    const [fetchOnly, imported, dryRun] = ["fetch", "imported", "dry-run"].map((name) => input.flag(name));
    if (fetchOnly && imported) throw misuse("--fetch shares nothing, so it does not go with --imported");
    const checkout = terminal.checkout();
    const workspace = openNotes(await terminal.runtime(), checkout, terminal.config());
    const onShare = (remote: string, outgoing: Outgoing[]) => announce(terminal, remote, outgoing, Boolean(dryRun));
    const { remote, fetched, shared, held } = await sync(workspace, {
      remote: input.args[0],
      fetchOnly,
      imported,
      dryRun,
      onShare,
    });

    terminal.print(fetched ? `Fetched ${counted(fetched, "note")} from ${remote}.` : `${remote} has no new notes.`);
    if (fetchOnly) return;
    if (shared === 0) terminal.print("There is nothing new to share.");
    else if (!dryRun) terminal.print(`Shared ${counted(shared, "note")}.`);
    if (held.unpushed)
      terminal.print(`Kept back the notes of ${counted(held.unpushed, "commit")} that ${remote} does not have.`);
    if (held.imported) {
      terminal.print(`Kept back what import attributed in ${counted(held.imported, "commit")}; --imported shares it.`);
    }
  },
};

function announce(terminal: Terminal, remote: string, outgoing: Outgoing[], dryRun: boolean): void {
  const { dim, yellow } = terminal.colors;
  const promptsOf = ({ ranges }: Outgoing) => new Set(ranges.flatMap(({ author }) => author.excerpt ?? []));
  const prompts = new Set(outgoing.flatMap((each) => [...promptsOf(each)]));
  const what = `the notes of ${counted(outgoing.length, "commit")}, with ${counted(prompts.size, "prompt excerpt")}`;
  terminal.print(`${dryRun ? "Would share" : "Sharing"} with ${remote} ${what}:`);
  const listed = dryRun ? outgoing : outgoing.slice(0, MAX_LISTED);
  for (const each of listed) {
    const { id, subject } = each.commit;
    terminal.print(
      `  ${yellow(id.slice(0, 8))} ${excerpt(subject, 72)}  ${dim(counted(countLines(each.ranges), "line"))}`,
    );
    for (const prompt of promptsOf(each)) terminal.print(`    > ${prompt}`);
  }
  if (listed.length < outgoing.length)
    terminal.print(`  and ${counted(outgoing.length - listed.length, "more commit")}`);
}
