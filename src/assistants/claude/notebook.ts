/** Puts the change of a notebook's cell as lines of the notebook's file. */
import type { Edit } from "../../model/call.ts";
import { touchEdit, writeEdit } from "../calls.ts";
import { argumentsOf, type Fields, fields, list, text, texts, word } from "../fields.ts";

/**
 * Claude Code writes a cell's source as one string, and Jupyter, when it next saves, as a string for each line. Either
 * may be what is committed, so there is an edit for each.
 */
export function notebookEdits(input: Fields, result: Fields): Edit[] {
  if (word(result.error)) return [];
  const path = text(input.notebook_path) ?? "";
  const original = argumentsOf(result.original_file);
  const updated = original.cells ? word(result.updated_file) : undefined;
  // Claude Code writes all of the file anew, and what that alone changes in other cells is not its work.
  const whole = updated && writeEdit(path, updated, JSON.stringify(original, null, 1) + updated.match(/\n?$/));
  const source = input.edit_mode === "delete" ? undefined : text(input.new_source);
  if (source === undefined || result.userModified === true) return [(!source && whole) || touchEdit(path)];

  const old = input.edit_mode === "insert" ? "" : (text(result.old_source) ?? sourceOf(original, input.cell_id));
  const inForm = (form: (source: string) => string): Edit => {
    return { type: "replace", path, before: old && form(old), after: form(source) };
  };
  if (!whole) return [inForm(asString), inForm(asLines)];
  return updated.includes(asString(source).trim()) ? [whole, inForm(asLines)] : [whole];
}

const asString = (source: string): string => `   "source": ${JSON.stringify(source)}\n`;

function asLines(source: string): string {
  const lines = source.split(/(?<=\n)/).map((line) => `    ${JSON.stringify(line)}`);
  return `${lines.join(",\n")}\n`;
}

/** A cell that has no id goes by its place. */
function sourceOf({ cells }: Fields, id: unknown): string | undefined {
  const cell = list(cells).find((each, index) => fields(each).id === id || `cell-${index}` === id);
  return cell ? texts([fields(cell).source].flat()).join("") : undefined;
}
