import { basename } from "node:path";
import { aiCoAuthors } from "../attribution/examine/examined.ts";
import { warningsOf } from "../attribution/git-program-workspace.ts";
import { countLines } from "../attribution/notes/note.ts";
import { openNotes } from "../attribution/notes-workspace.ts";
import { attributedCommits } from "../attribution/queries/log.ts";
import { redactorFor } from "../config/redactor.ts";
import { diffsBetween } from "../git/file-diffs.ts";
import { findGit } from "../git/program.ts";
import type { Commit } from "../git/provider.ts";
import type { Range } from "../git/range.ts";
import { classifyAll } from "../impact/classify.ts";
import { parseBlocks } from "../provenance/block.ts";
import { repeatableQuotes } from "../provenance/forgotten-quotes.ts";
import { partsOf, promptLine, quoteFinder } from "../provenance/quotes.ts";
import type { GitWorkspace } from "../runtime/git-workspace.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sessionById } from "../store/find-sessions.ts";
import type { PromptRow } from "../store/rows.ts";
import { promptsBehind, shownCommits } from "../talk/branch-prompts.ts";
import { isSummaryPath } from "../talk/folder.ts";
import { counted, localTime } from "../text/format.ts";
import { idsAgree, shortId } from "../text/short-id.ts";
import type { Report, ReportCommit, Turn } from "./report.ts";
import { reportedSession } from "./session.ts";
import { type RecordedTurn, readTurns } from "./turns.ts";

export async function rangeReport(
  runtime: Runtime,
  workspace: GitWorkspace,
  range: Range,
  name: string,
): Promise<Report> {
  const { checkout, config, git } = workspace;
  const redact = redactorFor(config);
  const log = await shownCommits(runtime.store, workspace, range.tip, range.exclude);
  const diffs = (await diffsBetween(git, range.base, range.tip)).filter(({ path }) => !isSummaryPath(path));
  // Judging comes before redacting, or a changed password would look like no change.
  const changes = classifyAll(diffs, config.settings).map((change) => ({
    ...change,
    before: change.before && redact(change.before),
    after: change.after && redact(change.after),
    reasons: change.reasons.map(redact),
  }));

  const { turns, unlisted } = await turnsBehind(
    runtime,
    workspace,
    log,
    diffs.map(({ path }) => path),
  );
  const finders = new Map<string, ReturnType<typeof quoteFinder<RecordedTurn>>>();
  const quotedTurn = (id: string, quote: string) => {
    const finder = () =>
      quoteFinder(
        turns.filter(({ session = "" }) => idsAgree(session, id)),
        ({ prompt = "" }) => prompt,
      );
    return finders.getOrInsertComputed(id, finder).find(quote);
  };
  const byTime = new Map(turns.map((turn) => [`${turn.session} ${turn.row?.at}`, turn]));
  const { attributed, warnings } = await attribution(runtime, workspace, range, log);
  const commits = log.map(({ id, message, author, authoredAt }): ReportCommit => {
    const known = attributed.get(id);
    const ranges = known?.ranges ?? [];
    const own = new Set<Turn>();
    for (const {
      path,
      intent,
      author: { session, at, excerpt },
    } of ranges) {
      const quoted = { id: shortId(session), from: at ?? 0, prompts: [excerpt ?? ""] };
      let turn = byTime.get(`${quoted.id} ${at}`) ?? quotedTurn(quoted.id, redact(excerpt ?? ""));
      // A note that was shared can come back from the remote after its prompt was forgotten.
      if (!turn && excerpt && repeatableQuotes(runtime.store, config, quoted).length) {
        turn = excerptedTurn(quoted.id, redact(excerpt));
        turns.push(turn);
        finders.clear();
      }
      if (turn) own.add(Object.assign(turn, { at: turn.at ?? at ?? undefined }));
      turn?.paths.add(path);
      // The note's title, unlike one derived here, quotes no turn that was kept off its commit.
      if (turn && intent && config.settings.commitBlock)
        turn.intent ??= { title: redact(intent.title), source: intent.source };
    }
    const blocks = parseBlocks(redact(message));
    for (const { sessions, files } of blocks) {
      const listed = sessions.flatMap((session) =>
        session.prompts.flatMap((text) => quotedTurn(session.id, text) ?? []),
      );
      for (const turn of listed) {
        own.add(turn);
        // A block does not say which of its prompts changed which file, so it speaks only where nothing better does.
        if (turn.excerpted && ranges.length === 0) for (const path of files) turn.paths.add(path);
      }
    }
    const lines = known?.recorded ? { added: known.addedLines, ai: countLines(known.counted) } : undefined;
    return {
      id,
      subject: redact(message.split("\n", 1)[0] ?? ""),
      author: redact(author.name),
      at: authoredAt,
      lines,
      coAuthors: known ? aiCoAuthors(known).map(redact) : [],
      turns: [...own],
    };
  });

  const unknown = commits.filter(({ lines }) => !lines).length;
  const caveats = [
    unknown > 0 &&
      `The AI share leaves out ${counted(unknown, "commit")} whose lines were not recorded here, and a prompt from a block is linked to all of that block's files. Tracing lines takes git, and the notes that \`convtrack sync\` shares.`,
    unlisted > 0 && `Commit blocks count ${counted(unlisted, "more prompt")} than they list.`,
    ...warnings.map((warning) => `The attribution ${warning}`),
  ].flatMap((caveat) => caveat || []);
  const days = new Set(
    [log.at(-1), log[0]].flatMap((commit) => (commit ? localTime(commit.authoredAt).slice(0, 10) : [])),
  );
  const facts = [
    basename(checkout.root),
    `${range.base?.slice(0, 7) ?? "nothing"} → ${range.tip.slice(0, 7)}`,
    [...days].join(" to "),
  ];
  return {
    name,
    title: (range.single && commits[0]?.subject) || name,
    facts: facts.filter(Boolean),
    caveats,
    changes,
    turns,
    commits,
  };
}

const excerptedTurn = (session: string, prompt: string): RecordedTurn => ({
  session,
  prompt,
  excerpted: true,
  steps: [],
  paths: new Set(),
});

/** A block's line has a go-ahead's title after it, and says only whether that is the person's or the assistant's. */
function readLine(line: string): Pick<Turn, "prompt" | "intent"> {
  const { prompt, title } = partsOf(line);
  const source =
    title && line === promptLine({ text: prompt, intent: { title, source: "request" } }) ? "request" : "proposal";
  return { prompt, intent: title ? { title, source } : undefined };
}

/** Whole turns for the prompts that this store knows the commits to carry, and excerpts for the rest. */
async function turnsBehind(runtime: Runtime, workspace: GitWorkspace, commits: Commit[], paths: string[]) {
  const { sessions, unlisted } = promptsBehind(
    runtime.store,
    { ...workspace, context: runtime.context },
    commits,
    paths,
  );
  const turns: RecordedTurn[] = [];
  for (const { id, prompts } of sessions) {
    const session = sessionById(runtime.store, prompts.find(({ row }) => row)?.row?.session_id ?? 0);
    const reported = session && (await reportedSession(runtime, workspace.config, session));
    const recorded = new Map(
      (reported ? (await readTurns(runtime, { ...reported, root: workspace.checkout.root })).turns : []).map((turn) => [
        turn.row?.id,
        turn,
      ]),
    );
    const turnOf = (text: string, row?: PromptRow) => (row && recorded.get(row.id)) ?? excerptedTurn(id, text);
    for (const { text, row, intent } of prompts) {
      const quote = row ? { prompt: text, intent } : readLine(text);
      turns.push({ ...turnOf(text, row), ...quote, session: id });
    }
  }
  return { turns, unlisted };
}

async function attribution(runtime: Runtime, workspace: GitWorkspace, { tip, exclude }: Range, log: Commit[]) {
  const { checkout, config } = workspace;
  const hasGit = findGit(runtime.context, checkout.root, config.settings.gitCommand);
  const selection = { range: exclude[0] ? `${exclude[0]}..${tip}` : tip };
  const notes = hasGit && log.length > 0 ? openNotes(runtime, checkout, config) : undefined;
  const commits = notes ? await attributedCommits(notes, selection) : [];
  return {
    attributed: new Map(commits.map((commit) => [commit.id, commit])),
    warnings: notes ? warningsOf(notes) : [],
  };
}
