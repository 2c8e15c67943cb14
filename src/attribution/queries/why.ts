import { describeCommits } from "../../git/installed/history.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { sessionByKey } from "../../store/find-sessions.ts";
import { Failure } from "../../system/failure.ts";
import { counted } from "../../text/format.ts";
import { printable } from "../../text/inert.ts";
import type { FileBlaming } from "../blame/blamed-lines.ts";
import { aiCoAuthors } from "../examine/examined.ts";
import { authorId } from "../notes/note.ts";
import { type Blame, trace } from "./blame.ts";
import { creditOf, storedPrompt } from "./credit.ts";

/** One line of `blame`, with its context. What is not known is null. Where the store has the prompt, `ai` has all of it. */
export type Why = { path: string } & Blame["lines"][number] & {
    /** False if its commit was not recorded, so that a null `ai` says nothing. */
    recorded: boolean;
    /** For a line with no credit, the assistants that its commit names in `Co-Authored-By` trailers. */
    ai_co_authors: string[];
    /** What the assistant said at the end of that turn. Notes do not carry it. */
    explanation: string | null;
    prompted_at: string | null;
    /** Its place in the session, from 1. */
    prompt_number: number | null;
    /** The lines around this one that came from the same prompt. */
    span: { start: number; end: number } | null;
    commit_subject: string | null;
    commit_author: string | null;
    authored_at: string | null;
    /** Commands that tell more. */
    read_on: string[];
  };

const isoTime = (at: number | null | undefined): string | null => (at ? new Date(at).toISOString() : null);

export async function why(runtime: Runtime, blaming: FileBlaming, line: number): Promise<Why> {
  const { store } = runtime;
  const { path } = blaming;
  const { lines, isRecorded, intents } = await trace(runtime, blaming, line);
  const traced = lines[line - 1];
  if (!traced) throw new Failure(`${path} has ${counted(lines.length, "line")}, so there is no line ${line}`);
  const { text, origin, range } = traced;
  const { commit } = origin;
  const prompt = range && storedPrompt(store, range.author);
  const credit = range && creditOf(store, range, intents.titleOf(range));
  const session = range && sessionByKey(store, range.author.session);
  const place = "SELECT count(*) FROM prompts WHERE session_id = ? AND (at, id) <= (?, ?)";

  const isSamePrompt = (number: number) => {
    const other = lines[number - 1]?.range;
    return range && other && authorId(other.author) === authorId(range.author);
  };
  const span = { start: line, end: line };
  while (isSamePrompt(span.start - 1)) span.start--;
  while (isSamePrompt(span.end + 1)) span.end++;

  const name = session && (/^[\w.:-]+$/.test(session.key) ? session.key : Bun.$.escape(session.key));
  return {
    path,
    line,
    text,
    commit,
    ai: credit ? { ...credit, prompt: prompt?.text ?? credit.prompt } : null,
    recorded: isRecorded(traced),
    ai_co_authors: describeCommits(blaming.git, commit && !range ? [commit] : []).flatMap(aiCoAuthors),
    explanation: prompt?.reply ?? null,
    prompted_at: isoTime(range?.author.at),
    prompt_number: prompt ? (store.column<number>(place, prompt.session_id, prompt.at, prompt.id)[0] ?? null) : null,
    span: range ? span : null,
    commit_subject: commit && printable(origin.subject),
    commit_author: commit && printable(origin.author),
    authored_at: commit && isoTime(origin.authoredAt),
    read_on: [
      ...(name ? [`convtrack show ${name}`, `convtrack read ${name}`] : []),
      ...(commit ? [`git show ${commit.slice(0, 12)}`] : []),
    ],
  };
}
