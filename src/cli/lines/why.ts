import { warningsOf } from "../../attribution/git-program-workspace.ts";
import type { Why } from "../../attribution/queries/why.ts";
import { localTime } from "../../text/format.ts";
import { excerpt, printable } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import { type Command, misuse } from "../command.ts";
import type { Colors } from "../terminal.ts";
import { startTracing, suggestFetch, warn } from "./tracing.ts";

/** Past these, a prompt or an explanation is cut, and `read` has the rest. */
const MAX_LINES = 20;
const MAX_CHARACTERS = 2000;

export const command: Command = {
  usage: "<file:line>",
  summary: "Show the prompt behind a line",
  about: `Shows the prompt that a line came from, what the assistant said about its work, and the commit.
In a teammate's clone, after \`convtrack sync\`, it shows the beginning of the prompt.`,
  options: { "--json": "Print JSON" },
  examples: { "why src/cart.ts:42": "Explain line 42" },
  async run(terminal, input) {
    const [place = ""] = input.args;
    // A compiler or grep may have added a column or a colon, and a link the end of a range.
    const [, file, line] = place.match(/^(.+?)(?::|#L)(\d+)(?:(?::|-L?)\d+)?:?$/s) ?? [];
    if (!file || Number(line) < 1) {
      throw misuse(`"${place}" is not a file and a line`, "Lines count from 1, as in `convtrack why src/cart.ts:42`.");
    }
    const blaming = startTracing(terminal, file);
    const { why } = await import("../../attribution/queries/why.ts");
    const answer = await why(await terminal.runtime(), blaming, Number(line));
    warn(terminal, warningsOf(blaming));
    if (input.flag("json")) return terminal.json(answer);
    terminal.print(render(answer, terminal.colors));
    if (!answer.ai) suggestFetch(terminal, blaming.git);
  },
};

const when = (iso: string | null): string => (iso ? localTime(Date.parse(iso)) : "");

function quoted(text: string): string {
  const whole = printable(text).trim();
  const shown = whole.slice(0, MAX_CHARACTERS).toWellFormed().split("\n").slice(0, MAX_LINES).join("\n");
  return (shown === whole ? whole : `${shown}\n...`).replace(/^(?=.)/gm, "  ");
}

function render(answer: Why, { bold, dim, cyan, yellow }: Colors): string {
  const { path, line, text, ai, span, commit, explanation } = answer;
  const heading = (title: string, ...facts: (string | null | false)[]) =>
    [bold(title), dim(facts.filter(Boolean).join(" · "))].join("  ").trimEnd();
  const sections = [`${cyan(`${printable(path)}:${line}`)}  ${excerpt(text, 160)}`];
  if (ai) {
    const lines = span && span.end > span.start && `wrote lines ${span.start}-${span.end}`;
    const session = `session ${shortId(ai.session_id)}`;
    sections.push(
      [
        heading("Prompt", ai.assistant, ai.model && excerpt(ai.model, 80), session, when(answer.prompted_at), lines),
        ai.prompt === null ? dim("  The prompt was not shared.") : quoted(ai.prompt),
        ...(ai.evidence === "inferred"
          ? [dim("  Inferred: the line appeared while the assistant ran a command.")]
          : []),
      ].join("\n"),
    );
    if (explanation) sections.push(`${heading("The assistant said")}\n${quoted(explanation)}`);
  } else {
    const trailer = answer.ai_co_authors.length ? ` It names ${answer.ai_co_authors.join(", ")} as co-author.` : "";
    sections.push(
      `No assistant is known to have written this line.${answer.recorded ? "" : ` Its commit was not recorded.${trailer}`}`,
    );
  }
  sections.push(
    commit
      ? `${heading("Commit", answer.commit_author, when(answer.authored_at))}\n  ${yellow(commit.slice(0, 8))} ${answer.commit_subject}`
      : "It is not committed yet.",
  );
  if (answer.read_on.length > 0) sections.push(`${heading("Read on")}\n${quoted(answer.read_on.join("\n"))}`);
  return sections.join("\n\n");
}
