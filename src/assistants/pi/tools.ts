import { orUndefined } from "../../system/failure.ts";
import { replaceEdits, toolReader, writeEdit } from "../calls.ts";
import { type Fields, fields, text } from "../fields.ts";
import { diffEdits } from "../patch.ts";

/** Older versions took one `oldText` and `newText`. Pi also accepts `edits` as one object, or as JSON in a string. */
function replacementsIn({ edits, ...single }: Fields) {
  const given: unknown = typeof edits === "string" ? orUndefined(() => JSON.parse(edits)) : edits;
  return [given, single]
    .flat()
    .map(fields)
    .filter((each) => "newText" in each)
    .map(({ oldText, newText }) => ({ before: oldText, after: newText }));
}

export const toCall = toolReader({
  shell: ["bash", "powershell"],
  read: "read",
  edits(tool, input, details) {
    const path = text(input.path)?.replace(/^@/, "") ?? "";
    if (tool === "write") return [writeEdit(path, input.content)];
    if (tool !== "edit") return undefined;
    const hunks = diffEdits(path, text(details.patch) ?? "");
    return hunks.length ? hunks : replaceEdits(path, replacementsIn(input));
  },
});
