import { resolve } from "node:path";
import { redactorFor } from "../config/redactor.ts";
import { fileDiff } from "../git/file-diffs.ts";
import { openGit } from "../git/open.ts";
import { MAX_TEXT_BYTES, readWorkFile } from "../git/work-tree.ts";
import { classifyWork } from "../impact/in-repository.ts";
import type { Edit } from "../model/call.ts";
import { type FileDiff, type Rating, ratingOf } from "../model/change.ts";
import type { AnyWorkspace } from "../runtime/workspace.ts";
import { pathWithin, realPath } from "../system/files.ts";
import { type Configuration, openWorkspace, type Surroundings } from "./config-manager.ts";
import { callOf, type ToolUse } from "./tool-use.ts";

export interface Change extends Rating {
  /** Relative to the repository; empty if the tool changed no file. */
  path: string;
}

type Fragment = { before: string; after: string };

/** The whole file on both sides of some replacements, whether or not they have been made yet. */
function wholeSides(text: string, fragments: Fragment[]): Fragment | undefined {
  const swap = (steps: [from: string, to: string][]) =>
    steps.reduce<string | undefined>(
      (result, [from, to]) => (from && result?.includes(from) ? result.replace(from, () => to) : undefined),
      text,
    );
  const earlier = swap(fragments.toReversed().map(({ before, after }) => [after, before]));
  const later = swap(fragments.map(({ before, after }) => [before, after]));
  // Where both can be found, the longer text is the better evidence.
  const isMade = earlier !== undefined && (later === undefined || earlier.length < text.length);
  if (isMade) return { before: earlier, after: text };
  return later === undefined ? undefined : { before: text, after: later };
}

const folderOf = ({ context, checkout }: AnyWorkspace) =>
  checkout ?? { root: realPath(context.cwd), gitDir: "", commonDir: "" };

async function diffOf(workspace: AnyWorkspace, file: string, edits: Edit[]): Promise<FileDiff> {
  const { context, checkout, config } = workspace;
  const folder = folderOf(workspace);
  const path = pathWithin(folder.root, realPath(resolve(context.cwd, file))) ?? file;
  const onDisk = readWorkFile(folder, path);
  const fragments = edits.flatMap(({ type, before, after }) =>
    type === "replace" && before !== undefined && after !== undefined ? { before, after } : [],
  );
  if (fragments.length) {
    const side = (name: keyof Fragment) => fragments.map((fragment) => fragment[name]).join("\n");
    const whole = wholeSides(fileDiff(path, undefined, onDisk).after ?? "", fragments);
    return { path, ...(whole ?? { before: side("before"), after: side("after"), partial: true }) };
  }
  const last = edits.at(-1);
  const after = last?.type === "delete" ? undefined : last?.after === undefined ? onDisk : Buffer.from(last.after);
  const git = checkout && openGit(context, checkout, config.settings);
  const commit = (await git?.head())?.commit;
  const [committed] = git && commit ? await git.read([{ commit, path: last?.from ?? path }], MAX_TEXT_BYTES) : [];
  const isPending = onDisk && !(after && Buffer.compare(onDisk, after) === 0);
  return { ...fileDiff(path, isPending ? onDisk : committed, after), from: last?.from };
}

/** Judges changes as `convtrack classify` does. It records nothing. */
export class ChangeAnalyzer {
  constructor(
    readonly settings: Configuration = {},
    private readonly surroundings: Surroundings = {},
  ) {}

  /** The impact of one tool use, made or about to be; of several files, the highest. */
  async analyzeChange(toolUse: ToolUse): Promise<Change> {
    const workspace = openWorkspace(this.settings, this.surroundings);
    const files = Map.groupBy(callOf(toolUse).edits, (edit) => edit.path);
    const diffs = await Promise.all([...files].map(([file, edits]) => diffOf(workspace, file, edits)));
    const [change] = classifyWork(folderOf(workspace), diffs, workspace.config.settings);
    if (!change) return { path: "", level: "low", breaking: false, kinds: [], reasons: ["changes no file"] };
    return { ...ratingOf(change), reasons: change.reasons.map(redactorFor(workspace.config)) };
  }
}
