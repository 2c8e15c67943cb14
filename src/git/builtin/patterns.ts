import { needsGit } from "../provider.ts";

/** git's wildcards, on a whole path: as a glob, but braces and a leading `!` are plain, and `a**` is `a*`. */
export function wildcard(pattern: string, ignoreCase = false): (path: string) => boolean {
  if (/\[:\w+:\]/.test(pattern)) throw needsGit(`the pattern ${pattern} has a character class`);
  const fold = (text: string) => (ignoreCase ? text.toLowerCase() : text);
  const source = pattern
    .replace(/\\.|[{}]|^!/g, (match) => (match.length === 1 ? `\\${match}` : /\w/.test(match) ? match.slice(1) : match))
    .split("/")
    .map((part) => (/^\*{2,}$/.test(part) ? "**" : part.replace(/\\.|\*{2,}/g, (run) => (run[0] === "*" ? "*" : run))))
    .join("/");
  const glob = new Bun.Glob(fold(source));
  return (path) => glob.match(fold(path));
}

/** A pattern of `.gitignore` or `.gitattributes` in `folder`. One without a slash matches a name at any depth. */
export function pathPattern(pattern: string, folder: string, ignoreCase: boolean): (path: string) => boolean {
  const matches = wildcard(pattern.replace(/^\//, ""), ignoreCase);
  if (pattern.includes("/")) return (path) => matches(folder ? path.slice(folder.length + 1) : path);
  return (path) => matches(path.slice(path.lastIndexOf("/") + 1));
}
