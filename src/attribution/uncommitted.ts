import { tryGit } from "../git/program.ts";
import { checkoutRow } from "../store/checkouts.ts";
import { attribute } from "./attribute.ts";
import { Evidence } from "./evidence.ts";
import type { BlamedLine, Origin } from "./git-blame.ts";
import type { Range } from "./notes/note.ts";
import type { Repository } from "./repository.ts";

/** Attributes a file's uncommitted lines as if they were committed now. */
export function uncommittedRanges(repository: Repository, path: string, lines: BlamedLine[], origin: Origin): Range[] {
  const { context, store, checkout, git } = repository;
  const now = context.now();
  const [head, oldPath = path] = origin.previous ?? [];
  const commit = { id: "", parents: [head ?? "HEAD"], authoredAt: now, committedAt: now, author: "", subject: "" };
  const from = oldPath === path ? undefined : oldPath;
  const added = lines.map((line) => line.origin === origin);
  let old: string | undefined;
  const oldText = () => (old ??= head ? tryGit(git, ["cat-file", "blob", `${head}:${oldPath}`]).stdout.toString() : "");
  const texts = lines.map((line) => line.text);
  const change = () => ({ path, from, texts, numbers: texts.map((_, index) => index + 1), added, oldText });
  const file = { path, from, addedLines: added.filter(Boolean).length, change };
  const hints = { checkoutId: checkoutRow(store, checkout)?.id, followMoves: !head };
  return attribute(repository, new Evidence(repository, [commit], { lateness: 0 }), commit, [file], hints).ranges;
}
