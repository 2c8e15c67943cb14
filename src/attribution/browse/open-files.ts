/** For a server that is asked about the same files again and again. What it returns is redacted. */
import { redactorFor } from "../../config/redactor.ts";
import { headAndNotes } from "../../git/installed/files.ts";
import type { Redact } from "../../redact/redact.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Store } from "../../store/store.ts";
import { printable } from "../../text/inert.ts";
import { type Blaming, gitBlame } from "../blame/blamed-lines.ts";
import type { GitProgramWorkspace } from "../git-program-workspace.ts";
import { trace } from "../queries/blame.ts";
import { type Traced, type WhyLine, whyTracedLine } from "../queries/why.ts";
import { type FileRuns, runsOf } from "./runs.ts";
import { readShownFile } from "./shown-files.ts";

interface OpenFile {
  text: string;
  head: string;
  blaming: Blaming;
  /** Its credits change with the notes and the store, which is no reason to run git's blame again. */
  traced?: { store: Store; stamp: string; result: Traced };
  redacted?: { rules: string; lines: string[] };
}

/** The files that were asked about longest ago are dropped, to keep within this many lines. */
const MAX_KEPT_LINES = 200_000;

const openFiles = new Map<string, OpenFile>();

function keep(key: string, file: OpenFile): void {
  openFiles.delete(key);
  let lines = openFiles.values().reduce((sum, { blaming }) => sum + blaming.lines.length, file.blaming.lines.length);
  for (const [oldest, { blaming }] of openFiles) {
    if (lines <= MAX_KEPT_LINES) break;
    openFiles.delete(oldest);
    lines -= blaming.lines.length;
  }
  openFiles.set(key, file);
}

async function open(runtime: Runtime, workspace: GitProgramWorkspace, path: string) {
  const { store } = runtime;
  const text = await readShownFile(store, workspace, path);
  const { head, notes } = headAndNotes(workspace.git);
  const key = `${workspace.checkout.root}\0${path}`;
  const known = openFiles.get(key);
  const isSame = known?.text === text && known.head === head;
  const file: OpenFile = isSame ? known : { text, head, blaming: gitBlame(workspace.git, path, text) };
  keep(key, file);
  await file.blaming.finished.catch((error) => {
    openFiles.delete(key);
    throw error;
  });

  const stamp = `${notes} ${store.revision}`;
  if (file.traced?.store !== store || file.traced.stamp !== stamp) {
    // Tracing writes on the lines that it is given.
    const lines = file.blaming.lines.map((line) => ({ ...line }));
    file.traced = { store, stamp, result: await trace(runtime, { ...workspace, ...file.blaming, path, lines }) };
  }
  return { file, traced: file.traced.result };
}

/** The whole text is redacted at once, since a secret may span lines. */
function redactedLines(file: OpenFile, { config }: GitProgramWorkspace, redact: Redact): string[] {
  const rules = JSON.stringify([config.settings.redactPatterns, config.credentials]);
  if (file.redacted?.rules !== rules) {
    const text = file.blaming.lines.map((line) => printable(line.text)).join("\n");
    file.redacted = { rules, lines: redact(text).split("\n", file.blaming.lines.length) };
  }
  return file.redacted.lines;
}

/** A commit's subject and a teammate's note have not been through this user's rules. */
const WORDS = new Set([
  "commit_subject",
  "prompt",
  "title",
  "request",
  "proposal",
  "text",
  "heading",
  "step",
  "explanation",
]);

const withWordsRedacted = <Value>(value: Value, redact: Redact): Value =>
  JSON.parse(JSON.stringify(value), (key, each) => (typeof each === "string" && WORDS.has(key) ? redact(each) : each));

export const tracedFile = async (runtime: Runtime, workspace: GitProgramWorkspace, path: string): Promise<Traced> =>
  (await open(runtime, workspace, path)).traced;

/** `path` is as git names it. */
export async function shownRuns(runtime: Runtime, workspace: GitProgramWorkspace, path: string): Promise<FileRuns> {
  const { file, traced } = await open(runtime, workspace, path);
  const redact = redactorFor(workspace.config);
  const runs = runsOf(runtime.store, path, traced);
  return { ...runs, lines: redactedLines(file, workspace, redact), sources: withWordsRedacted(runs.sources, redact) };
}

export async function shownWhy(runtime: Runtime, workspace: GitProgramWorkspace, path: string, line: number) {
  const { file, traced } = await open(runtime, workspace, path);
  const redact = redactorFor(workspace.config);
  const why: WhyLine = withWordsRedacted(whyTracedLine(runtime, { git: workspace.git, path }, traced, line), redact);
  return { ...why, text: redactedLines(file, workspace, redact)[line - 1] ?? "" };
}
