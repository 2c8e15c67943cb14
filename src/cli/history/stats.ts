import { counted, grouped, localTime } from "../../text/format.ts";
import { excerpt, printable } from "../../text/inert.ts";
import { type Stats, stats, type Totals } from "../../usage/stats.ts";
import type { Command } from "../command.ts";
import { clip, columns, fits, wrapLines } from "../layout.ts";
import { SCOPE_OPTIONS, scopeOf, widerScopeHint } from "./scope.ts";

const HEADINGS = ["Sessions", "Prompts", "Input", "Output", "Cache read", "Cache write", "AI lines", "Share"];

/** The columns of each table, after the name, when one would be too wide: the work, and then the tokens. */
const HALVES = [
  [1, 2, 7, 8],
  [3, 4, 5, 6],
];
const SHORTEST_NAME = 10;

/** `950`, `12.3k`, `4.5M`. */
function compact(count: number): string {
  const step = [1e3, 999_950, 999_950_000].filter((least) => count >= least).length;
  return step ? `${(count / 1000 ** step).toFixed(1)}${" kMB"[step]}` : String(count);
}

const cellsOf = (totals: Totals): string[] => [
  ...[totals.sessions, totals.prompts].map(grouped),
  ...[totals.input_tokens, totals.output_tokens, totals.cache_read_tokens, totals.cache_write_tokens].map(compact),
  grouped(totals.ai_lines),
  totals.ai_share === null ? "-" : `${(totals.ai_share * 100).toFixed(1)}%`,
];

export const command: Command = {
  summary: "Count sessions, tokens and the AI share of lines, by assistant, model and month",
  about: `The share is of the lines added by the commits on any branch or tag since recording began in the repository.
Work that was squashed or rebased counts once. Lock files and generated or vendored files count for nobody.`,
  options: { ...SCOPE_OPTIONS, "--json": "Print JSON, with exact counts" },
  examples: {
    stats: "This repository's totals",
    "stats --all --since 2026-01": "Every repository, from January 2026",
  },
  async run(terminal, input) {
    const scope = scopeOf(terminal, input);
    const result = await stats(await terminal.runtime(), scope);
    for (const warning of result.warnings) terminal.say(`warning: ${printable(warning)}`);
    if (input.flag("json")) return terminal.json(result);
    if (result.by_month.length === 0) return terminal.say(`There is nothing to count. ${widerScopeHint(scope)}`);

    const bold = (row: string[]) => row.map((cell) => terminal.colors.bold(cell));
    const section = <Row extends Totals>(title: string, rows: Row[], name: (row: Row) => string) => [
      bold([title, ...HEADINGS]),
      ...rows.map((row) => [excerpt(name(row), 40), ...cellsOf(row)]),
      [],
    ];
    const rows = [
      ...section("Assistant", result.by_assistant, (row) => row.assistant),
      ...section("Model", result.by_model, (row) => row.model ?? "unknown"),
      ...section("Month", result.by_month, (row) => row.month),
      bold(["Total", ...cellsOf(result.total)]),
    ];
    const notes = result.total.added_lines > 0 ? [wrapLines(denominator(result), terminal.width)] : [];
    terminal.page([tables(rows, terminal.width), ...notes].join("\n"));
  },
};

function tables(rows: string[][], width: number | undefined): string {
  const table = (cells: string[][]) => columns(cells, { alignRight: HEADINGS.map((_, index) => index + 1) });
  if (width === undefined || fits(table(rows), width)) return table(rows);
  return HALVES.map((half) => {
    const figures = rows.map((row) => half.map((index) => row[index] ?? ""));
    const taken = Bun.stringWidth(table(figures.map((cells) => ["", ...cells])).split("\n")[0] ?? "");
    const room = Math.max(SHORTEST_NAME, width - taken);
    return table(figures.map((cells, index) => [clip(rows[index]?.[0] ?? "", room), ...cells]));
  }).join("\n\n");
}

function denominator({ total, share_of }: Stats): string {
  const { since, commits, unrecorded_commits, unrecorded_lines, unreadable_commits } = share_of;
  const day = localTime(Date.parse(since ?? "")).slice(0, 10);
  return [
    `\nThe share is of ${counted(total.added_lines, "line")} added by ${counted(commits, "commit")} on any branch since ${day}, without generated files.`,
    unrecorded_commits &&
      `It may be higher. Not recorded: ${counted(unrecorded_lines, "line")} in ${counted(unrecorded_commits, "commit")}.`,
    unreadable_commits && `It may be lower. Left out: ${counted(unreadable_commits, "commit")} that git cannot read.`,
  ]
    .filter(Boolean)
    .join("\n");
}
