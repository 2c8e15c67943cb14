/** Tells whether a call looked at a change's files, and whether a prompt names them or their identifiers. */

import { basename } from "node:path";
import { sharedWith, topicsOf } from "../conversation/titles/words.ts";
import type { CallRow, EditRow } from "../store/rows.ts";

/** What someone has to say comes before what they paste. */
const EXAMINED_CHARACTERS = 4000;

/** camelCase and snake_case, or any name that is written as code. A plain word, such as "tax", proves nothing. */
const IDENTIFIER = /\b(?=\w{6})\w*(?:[a-z]{2}[A-Z][a-z]|[a-zA-Z]_[a-zA-Z])\w*|(?<=`)\w{3,}(?=`)|\b\w{3,}(?=\(\))/g;
/** A name where code declares, calls or passes it, and not where a comment or a page happens to have it. */
const USED_NAME = /\b[A-Za-z_]\w*(?= ?[(={]|[:<[]|\.\w)|(?<=\w[.(])[A-Za-z_]\w*/g;

const pathsIn = (text: string): string[] =>
  (text.match(/[\p{L}\p{N}_@./\\-]+/gu) ?? []).map((word) => word.replaceAll("\\", "/").replace(/^\.\/|\.+$/g, ""));

/** Staging, comparing or committing a file is not discussing it. */
const isGitWork = ({ target }: CallRow): boolean => /(?:^|[;&|(]\s*)(?:git|gh)\s/.test(target ?? "");

const GIT_TOPICS = new Set(
  topicsOf("commit commits push ship stage amend git branch message changes open pull request"),
);

/** False for "yes" and "commit this", which say nothing of any change. */
export const asksForWork = (prompt: string): boolean =>
  topicsOf(prompt.slice(0, EXAMINED_CHARACTERS)).some((topic) => !GIT_TOPICS.has(topic));

export function mentionTests(root: string, paths: Set<string>, edits: EditRow[]) {
  // The folders above the checkout may be spelled otherwise, by way of a symlink.
  const folder = `/${basename(root)}/`;
  const isOurs = (path: string) =>
    paths.has(path) ||
    path.split(folder).some((_, index, parts) => index > 0 && paths.has(parts.slice(index).join(folder)));
  const fileNames = new Set(
    [...paths].flatMap((path) => [path, basename(path)]).filter((name) => /\w[./]\w/.test(name)),
  );
  let used: Set<string> | undefined;
  const usedNames = () =>
    (used ??= new Set(edits.flatMap(({ before, after }) => `${before ?? ""}\n${after ?? ""}`.match(USED_NAME) ?? [])));
  let words: string | undefined;
  return {
    /** At least two of its topics, and half of them, are in the change. */
    isAbout(prompt: string): boolean {
      words ??= edits
        .map(({ path, after }) => `${path} ${after?.slice(0, EXAMINED_CHARACTERS) ?? ""}`)
        .join("\n")
        .toLowerCase();
      const topics = topicsOf(prompt.slice(0, EXAMINED_CHARACTERS));
      return sharedWith(words, topics) >= Math.max(2, topics.length / 2);
    },
    reads(call: CallRow): boolean {
      const target = call.target ?? "";
      return call.kind === "read"
        ? isOurs(target.replaceAll("\\", "/"))
        : !isGitWork(call) && pathsIn(target).some(isOurs);
    },
    names(prompt: string): boolean {
      const text = prompt.slice(0, EXAMINED_CHARACTERS);
      return (
        pathsIn(text).some((word) => fileNames.has(word.replace(/^@/, "")) || (word.includes("/") && isOurs(word))) ||
        (text.match(IDENTIFIER) ?? []).some((name) => usedNames().has(name))
      );
    },
  };
}
