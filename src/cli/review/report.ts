import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { openGit } from "../../git/open.ts";
import { resolveRange } from "../../git/range.ts";
import { pullRequestRange } from "../../impact/pull-request.ts";
import { renderPage } from "../../report/page/page.ts";
import type { Report } from "../../report/report.ts";
import { sessionReport, sourceOf, sourceOfTranscript } from "../../report/session.ts";
import type { Source } from "../../report/turns.ts";
import { findSession, recentSessions, sessionByKey } from "../../store/sessions.ts";
import { Failure } from "../../system/failure.ts";
import { printable } from "../../text/inert.ts";
import { openTranscript } from "../../transcript/open.ts";
import { defaultOutput, writePrivateFile } from "../../transcript/output.ts";
import { resolveTranscript, transcriptOfSession } from "../../transcript/resolve.ts";
import { type Command, misuse } from "../command.ts";
import type { Terminal } from "../terminal.ts";

export const command: Command = {
  usage: "[session-or-range]",
  summary: "Write one HTML page about a session or a range of commits",
  about:
    "The page shows the changes by impact, the conversation that made them and, for a range, the commits and their AI share. It uses no network, and its secrets are redacted. By default it covers this repository's latest session or, in a pull request's CI job, that pull request. A transcript file can stand for a session.",
  options: { "-o, --output <file>": "Where to write it; - is stdout (default: a file in the temporary folder)" },
  examples: {
    report: "The latest session",
    "report main...HEAD -o report.html": "This branch",
  },
  async run(terminal, input) {
    const [name] = input.args;
    const output = input.text("output");
    if (name === "" || output === "") throw misuse(`The ${name === "" ? "session or range" : "output file"} is empty`);
    const subject = await findSubject(terminal, name);
    const report =
      "changes" in subject ? subject : await sessionReport(await terminal.runtime(), terminal.config(), subject);
    const page = renderPage(report);
    if (output === "-") return terminal.write(page);
    const path = output
      ? resolve(terminal.context.cwd, output)
      : defaultOutput(terminal.context, `convtrack-${report.name}`, ".html");
    writePrivateFile(path, page, "changes" in subject ? undefined : subject.transcript?.path);
    terminal.print(printable(path));
  },
};

/** A name is tried as a recorded session, a transcript file, a revision, and last a session that was never recorded. */
async function findSubject(terminal: Terminal, name: string | undefined): Promise<Source | Report> {
  const runtime = await terminal.runtime();
  const { context, store } = runtime;
  const config = terminal.config();
  const checkout = terminal.findCheckout();
  const place = () => ({
    checkout: terminal.checkout(),
    config,
    git: openGit(context, terminal.checkout(), config.settings),
  });
  const isFile = name !== undefined && /\.(jsonl?|zst)$/.test(name) && existsSync(resolve(context.cwd, name));
  const recorded = name === undefined ? recentSessions(store, checkout, 1)[0] : findSession(store, name);

  const range = await (async () => {
    if (name === undefined) return checkout && pullRequestRange(context.env, place().git);
    const isRange = !recorded && !isFile && (name.includes("..") || (checkout && (await place().git.resolve(name))));
    return isRange ? resolveRange(place().git, terminal.checkout(), name) : undefined;
  })();
  if (range)
    return (await import("../../report/range.ts")).rangeReport(runtime, place(), range, name ?? "Pull request");
  if (recorded) return sourceOf(runtime, config, recorded);

  const transcript = await (name === undefined
    ? resolveTranscript(context)
    : isFile
      ? openTranscript(resolve(context.cwd, name))
      : transcriptOfSession(context, name));
  if (!transcript) {
    throw new Failure(`${name} is no session, commit or transcript file`, {
      hint: "`convtrack sessions --all` lists sessions, and a range looks like main...HEAD.",
    });
  }
  const session = sessionByKey(store, transcript.sessionKey);
  return session
    ? { ...(await sourceOf(runtime, config, session)), transcript }
    : sourceOfTranscript(runtime, config, transcript);
}
