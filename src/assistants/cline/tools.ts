import type { Edit } from "../../model/call.ts";
import { sidesOf } from "../../text/hunks.ts";
import { editCall, otherCall, patchCall, readCall, replaceEdits, shellCall, type ToCall, writeEdit } from "../calls.ts";
import { argumentsOf, type Fields, fields, text, texts, word } from "../fields.ts";

/** A built-in tool's outcome is one report, or a list with one for each file or command, and may be JSON in a string. */
export const reportsIn = (output: unknown): Fields[] =>
  (Array.isArray(output) ? output.map(fields) : [argumentsOf(output)]).filter((report) => "success" in report);

export const allFailed = (reports: Fields[]): boolean => reports.length > 0 && reports.every(({ success }) => !success);

/** What a tool was given a list of. Cline takes it under several names, or bare, and one in place of a list. */
function listed(input: unknown, ...names: string[]): unknown[] {
  const given = fields(input);
  return [names.map((name) => given[name]).find(Boolean) ?? input].flat();
}

function commandsIn(input: unknown): string {
  const commands = listed(input, "commands", "cmd").map((each) => {
    const { command, args } = fields(each);
    const quoted = texts(args).map((arg) => (/^[\w./=-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`));
    return text(each) ?? [text(command), ...quoted].join(" ");
  });
  // Each has a shell of its own.
  return commands.map((each) => (commands.length > 1 && /\bcd\b/.test(each) ? `(\n${each}\n)` : each)).join("\n");
}

/** Its diff has whole lines, unless it is cut short. */
function editorEdits({ path, old_text, new_text, insert_line }: Fields, report: string): Edit[] {
  if (report.startsWith("File created")) return [writeEdit(path, new_text, "")];
  const lines = [...report.matchAll(/^([-+])\d+: (.*)/gm)].map(([, sign, line]) => `${sign}${line}`);
  if (lines.length && !/^\.\.\. diff truncated/m.test(report)) return replaceEdits(path, [sidesOf(lines)]);
  return replaceEdits(path, [{ before: insert_line ? "" : (old_text ?? ""), after: new_text }]);
}

export const toCall: ToCall = (tool, input, output, reportedFailed) => {
  const reports = reportsIn(output);
  const failed = reportedFailed || allFailed(reports);
  switch (tool) {
    case "editor":
      return editCall(tool, editorEdits(argumentsOf(input), text(reports[0]?.result) ?? ""), failed);
    case "apply_patch":
      return patchCall(tool, argumentsOf(input).input, failed);
    case "run_commands":
      return shellCall(tool, commandsIn(input), failed);
    case "read_files": {
      const [first] = listed(input, "files", "file_paths", "paths");
      return readCall(tool, word(first) ?? fields(first).path, failed);
    }
    default:
      return otherCall(tool, failed);
  }
};
