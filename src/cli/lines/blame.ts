import { warningsOf } from "../../attribution/git-program-workspace.ts";
import type { Blame } from "../../attribution/queries/blame.ts";
import type { Credit } from "../../attribution/queries/credit.ts";
import { counted, grouped } from "../../text/format.ts";
import { excerpt, printable } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import type { Command } from "../command.ts";
import { columns } from "../layout.ts";
import type { Colors } from "../terminal.ts";
import { startTracing, suggestFetch, warn } from "./tracing.ts";

export const command: Command = {
  usage: "<file>",
  summary: "Show which prompt wrote each line of a file",
  about: `Marks each line that an assistant wrote with the number of its prompt, and lists the prompts below.
A ~ after the number means that the line appeared while the assistant ran a command. Uncommitted lines are included.`,
  options: { "--json": "Print JSON" },
  examples: { "blame src/cart.ts": "Show the file, line by line" },
  async run(terminal, input) {
    const blaming = startTracing(terminal, input.args[0] ?? "");
    const { blame } = await import("../../attribution/queries/blame.ts");
    const result = await blame(await terminal.runtime(), blaming);
    warn(terminal, warningsOf(blaming));
    if (input.flag("json")) return terminal.json(result);
    terminal.print(render(result, terminal.colors));
    if (!result.lines.some(({ ai }) => ai)) suggestFetch(terminal, blaming.git);
  },
};

function render({ lines, unrecorded_lines }: Blame, colors: Colors): string {
  const { dim } = colors;
  const palette = [colors.cyan, colors.magenta, colors.green, colors.yellow, colors.blue, colors.red];
  const prompts = new Map<string, { ai: Credit; number: number; lines: number }>();
  const marks = lines.map(({ ai }) => {
    if (!ai) return undefined;
    const id = `${ai.session_id} ${ai.prompt}`;
    const prompt = prompts.getOrInsert(id, { ai, number: prompts.size + 1, lines: 0 });
    prompt.lines++;
    return prompt.number;
  });
  const paint = (number: number, text: string) => palette[(number - 1) % palette.length]?.(text) ?? text;
  const [markWidth, lineWidth] = [String(prompts.size).length + 3, String(lines.length).length];

  const body = lines.map(({ line, text, commit, ai }, index) => {
    const mark = marks[index];
    const label = (mark ? `[${mark}]${ai?.evidence === "inferred" ? "~" : ""}` : "").padEnd(markWidth);
    const [id, number, code] = [commit?.slice(0, 8) ?? "--------", String(line).padStart(lineWidth), printable(text)];
    return mark
      ? `${dim(id)} ${paint(mark, `${label} ${number} │ ${code}`)}`
      : `${dim(`${id} ${label} ${number} │`)} ${code}`;
  });
  const legend = [...prompts.values()].map(({ ai, number, lines }) => [
    paint(number, `[${number}]`),
    counted(lines, "line"),
    dim(`${ai.assistant} ${shortId(ai.session_id)}`),
    ai.prompt === null ? dim("(the prompt was not shared)") : excerpt(ai.prompt, 100),
  ]);
  const total = `${grouped(marks.filter(Boolean).length)} of ${counted(lines.length, "line")} came from an assistant.`;
  const unknown = unrecorded_lines ? ` Not recorded: ${counted(unrecorded_lines, "line")}.` : "";
  return [body.join("\n"), columns(legend, { alignRight: [1] }), total + unknown].filter(Boolean).join("\n\n");
}
