/** The edits that past shell commands spell out. The files as they were are gone, so their text is all there is to go by. */
import { posix } from "node:path";
import { diffEdits, parsePatch } from "../assistants/patch.ts";
import type { Edit, ShellWrite } from "../model/call.ts";
import type { ItemOf } from "../model/item.ts";
import { substitutionsIn } from "../scan/own-lines.ts";
import type { Recipe } from "../shell/read-command.ts";
import { scriptEdits } from "../shell/script-edits.ts";
import { UNKNOWN } from "../shell/words.ts";
import { inside, resolveFrom } from "./paths.ts";

/** Most commands need no parsing. */
const MAY_SPELL =
  /^(?!git (add|commit) ).*<<|\b(echo|printf) [^|;&]*(>|\| *tee )|\b(g?sed|perl) (-\w+ )*-\w*i|\b(python[\d.]*|node|bun) -[ce]|\bmv |Begin Patch/m;

const TEMPORARY = /^(\/private)?\/(tmp|var\/folders)\/[^/]+/;
const MAX_DRAFTS = 8;

/** Takes each of one transcript's calls in turn, with the folder that it ran in. */
export function shellEditReader(): (item: ItemOf<"call">, folder: string) => Edit[] {
  /** The latest temporary files, which a later command may run or copy into place. */
  const drafts = new Map<string, string>();

  function read({ call: { kind, target = "", failed }, output }: ItemOf<"call">): Edit[] {
    // A command that ends in an error has often written its file first. One that was refused has no exit code.
    const hasRun = output !== undefined && (!failed || /exit(ed with)? code/i.test(output));
    if (kind !== "shell" || !hasRun) return [];
    if (!MAY_SPELL.test(target) && !drafts.keys().some((path) => target.includes(path))) return [];
    const { readCommand }: typeof import("../shell/read-command.ts") = require("../shell/read-command.ts");
    const { writes, recipes } = readCommand(target, drafts);
    const written = writes.flatMap((write, index) => editsOfWrite(write, writes[index - 1], recipes));
    return [...written, ...recipes.flatMap(editsOfRecipe)].filter(
      ({ path }) => !path.includes(UNKNOWN) && path[0] !== "~",
    );
  }

  /** Keeps the text of an edit that is to a temporary file, and says whether it is. */
  function keepDraft({ type, path: typed, before, after }: Edit, folder: string): boolean {
    const path = resolveFrom(folder, typed);
    const top = path.match(TEMPORARY)?.[0];
    if (!top || inside(top, folder) !== undefined) return false;
    const earlier = type === "write" ? "" : (drafts.get(path) ?? "");
    drafts.delete(path);
    if (after) drafts.set(path, before && earlier ? earlier.replace(before, () => after) : earlier + after);
    if (drafts.size > MAX_DRAFTS) drafts.delete(drafts.keys().next().value as string);
    return true;
  }

  return (item, folder) => {
    for (const edit of item.call.edits) keepDraft(edit, folder);
    return item.call.edits.length ? [] : read(item).filter((edit) => !keepDraft(edit, folder));
  };
}

function editsOfWrite(write: ShellWrite, previous: ShellWrite | undefined, recipes: Recipe[]): Edit[] {
  const { how, paths, text, computed, reads } = write;
  // A write by a patch, a filter or a script has the recipe's text, and not what that printed.
  const isByRecipe = recipes.some((recipe) =>
    recipe.language === "patch" ? recipe.paths[0] === paths[0] : text.includes(recipe.text),
  );
  if (isByRecipe || (how !== "overwrite" && how !== "append")) return [];
  // `cp` and `mv` give their target both as a file and as a folder.
  const [first = "", second = ""] = paths;
  const files = inside(posix.join(first, "."), second) ? [posix.extname(first) ? first : second] : paths;
  const [from, another] = previous?.how === "remove" ? previous.paths : [];
  if (!text) return from && !another && reads.includes(from) ? files.map((path) => ({ type: "move", path, from })) : [];

  const hasEscapes = computed || !text.includes("\n");
  const lines = hasEscapes ? text.replace(/^(%s|\\n)+\n/, "").replaceAll("\\n", "\n") : text;
  const after = lines.endsWith("\n") ? lines : `${lines}\n`;
  const isWhole = how === "overwrite" && reads.every((path) => files.includes(path));
  return files.map((path) => (isWhole ? { type: "write", path, after } : { type: "replace", path, before: "", after }));
}

function editsOfRecipe({ language, text, folder, paths }: Recipe): Edit[] {
  if (language === "sed") {
    const swaps = /[\\$][1-9]/.test(text) ? [] : substitutionsIn(text);
    return paths.flatMap((path) => swaps.map(([before, after]): Edit => ({ type: "replace", path, before, after })));
  }
  const from = (path: string) => (/^([/~]|[a-z]:)/i.test(path) ? path : posix.join(folder, path));
  const edits = language === "script" ? scriptEdits(text) : [...parsePatch(text), ...unifiedEdits(text)];
  return edits.map((edit) => ({ ...edit, path: from(edit.path), from: edit.from && from(edit.from) }));
}

function unifiedEdits(diff: string): Edit[] {
  const [, ...parts] = diff.split(/^--- .*\n\+\+\+ (?:b\/)?([^\t\n]+).*\n/m);
  return parts.flatMap((path, index) =>
    index % 2 || path === "/dev/null" ? [] : diffEdits(path, parts[index + 1] ?? ""),
  );
}
