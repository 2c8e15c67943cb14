/** The lines that assistants and git run. Each exits 0 when the binary is gone or crashes. */
import type { HookSettings } from "../assistants/setup.ts";
import type { Context } from "../system/context.ts";

/** A `$` is parted from what follows it, because Gemini CLI expands variables in its settings whatever the quoting. */
export const shQuote = (word: string): string => `'${word.replaceAll("'", "'\\''").replace(/\$(?=[\w{])/g, "$$''")}'`;

/** PowerShell also takes typographic quotes for quotes. A `$` is parted as for `sh`. */
function powerShellQuote(word: string): string {
  const parts = word.split(/(?<=\$)(?=[\w{])/).map((part) => `'${part.replace(/['\u2018-\u201b]/g, "$&$&")}'`);
  return parts.length > 1 ? `(${parts.join("+")})` : parts.join("");
}

/** Git and its `sh` want forward slashes on Windows too. */
export const slashed = ({ platform }: Context, path: string): string =>
  platform === "win32" ? path.replaceAll("\\", "/") : path;

export const shPath = (context: Context, path: string): string => shQuote(slashed(context, path));

export const shSelf = (context: Context): string => context.self.map((word) => shPath(context, word)).join(" ");

type LineSettings = Pick<HookSettings, "from" | "quiet" | "shOnWindows" | "trustsEachHook">;

const usesPowerShell = ({ platform }: Context, hooks: LineSettings): boolean =>
  platform === "win32" && !hooks.shOnWindows;

/** The start of a line that records only in one folder, or with `below` only in its subfolders. */
export function folderGuard(context: Context, hooks: HookSettings, root: string, below = false): string {
  const { projectVariable: variable } = hooks;
  if (usesPowerShell(context, hooks)) {
    const here = variable ? `$env:${variable}` : "$(Get-Location)";
    return `if ("${here}${below ? "" : "\\"}".StartsWith(${powerShellQuote(`${root}\\`)}, 'OrdinalIgnoreCase'))`;
  }
  const enter = variable ? `cd "$${variable}" 2>/dev/null && ` : "";
  const print = context.platform === "win32" ? "pwd -W" : "pwd -P";
  return `case "$(${enter}${print})${below ? "" : "/"}" in ${shPath(context, root)}/*)`;
}

/**
 * With `guard`, from `folderGuard`, the line does nothing outside that folder. It is one command, so that an assistant may
 * put a pipe before it or a here-document after it. One that `trustsEachHook` does neither, and keeps the line that it knows.
 */
export function assistantLine(context: Context, hooks: LineSettings, event: string, guard?: string): string {
  const write = usesPowerShell(context, hooks) ? powerShellLine : shLine;
  const words = `hook ${event} --from ${hooks.from}`;
  return write(context, { words, quiet: hooks.quiet?.(event), guard, isOneCommand: !hooks.trustsEachHook });
}

interface Line {
  words: string;
  quiet?: string;
  guard?: string;
  isOneCommand: boolean;
}

function shLine(context: Context, { words, quiet, guard, isOneCommand }: Line): string {
  // An assistant that cannot finish writing its payload reports a failed hook.
  const otherwise = quiet ? `{ cat >/dev/null; echo ${shQuote(quiet)}; }` : "cat >/dev/null";
  const run = `${shSelf(context)} ${words} 2>/dev/null || ${otherwise}`;
  // The shell has its own word to say of a crash.
  const line = isOneCommand ? `{ ${run}; } 2>/dev/null` : run;
  return guard ? `${guard} ${line};; *) ${otherwise};; esac` : line;
}

/** With no pipe before it, this runs its block once, with no item. */
const FOR_PAYLOAD = "ForEach-Object { ";

function powerShellLine(context: Context, { words, quiet, guard, isOneCommand }: Line): string {
  const direct = `& ${context.self.map(powerShellQuote).join(" ")} ${words} 2>$null`;
  // A payload on stdin is left to the binary, since PowerShell would change its encoding.
  const run = isOneCommand ? `if ($PSItem) { $PSItem | ${direct} } else { ${direct} }` : direct;
  const otherwise = quiet ? `{ ${powerShellQuote(quiet)} }` : "{}";
  const tried = `try { ${run}${quiet ? `; if ($LASTEXITCODE) ${otherwise}` : ""} } catch ${otherwise}`;
  const line = guard ? `${guard} { ${tried} } else ${otherwise}` : tried;
  return `${isOneCommand ? `${FOR_PAYLOAD}${line} }` : line}; exit 0`;
}

/** Whether `assistantLine` made a line, with this guard or with none, in any version and wherever the binary then was. */
export function isAssistantLine(line: unknown, guard?: string): boolean {
  if (typeof line !== "string" || !/'\)? hook \w+ --from \w+ 2>/.test(line)) return false;
  const start = line.replace(FOR_PAYLOAD, "");
  return guard ? start.startsWith(guard) : !/^(case|if) /.test(start);
}

export const COMMIT_HOOKS = ["prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite"] as const;

export type GitHook = (typeof COMMIT_HOOKS)[number] | "pre-push" | "post-checkout";

export const GIT_HOOKS: GitHook[] = [...COMMIT_HOOKS, "pre-push", "post-checkout"];

export const mendLine = (context: Context, what: "hooks" | "worktree"): string =>
  `${shSelf(context)} init --mend ${what} >/dev/null 2>&1 || :`;

/** Git adds the hook's arguments to the end of a line in its config, where the final `:` swallows them. */
export function gitLine(context: Context, hook: GitHook): string {
  // The previous HEAD of a new work tree is all zeros.
  if (hook === "post-checkout") return `[ -z "\${1##*[!0]*}" ] || ${mendLine(context, "worktree")}`;
  const line = `${shSelf(context)} hook ${hook} "$@" 2>/dev/null || :`;
  return hook === "commit-msg" ? `[ "\${GIT_EDITOR-}" = : ] || ${line}` : line;
}
