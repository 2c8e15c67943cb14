/** Each system's way to find the git that runs a hook. `platform.ts` chooses among them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "./context.ts";
import { orUndefined } from "./failure.ts";

export interface GitProcess {
  pid: number;
  /** Its arguments with spaces between them, since not every system keeps them apart. */
  commandLine: string;
}

/** Hook managers put a few shells and runners between git and us. */
const MAX_DEPTH = 10;
const TIMEOUT_MS = 3000;

/** `describe` gives a process's state, its parent's id, its name and its command line, in that order. */
function climb(from: number, describe: (pid: number) => string): GitProcess | undefined {
  for (let [pid, depth] = [from, 0]; pid > 0 && depth < MAX_DEPTH; depth++) {
    const [, state, parent, rest = ""] = orUndefined(() => describe(pid))?.match(/^\s*(\S)\S* +(\d+) +(.*)/s) ?? [];
    if (!state || state === "Z") return undefined;
    if (/^git(-commit)? /.test(rest)) return { pid, commandLine: rest };
    pid = Number(parent);
  }
  return undefined;
}

export const gitInProc = (from: number): GitProcess | undefined =>
  climb(from, (pid) => {
    const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
    const [, name, stateAndParent] = read("stat").match(/\((.*)\) (\S \d+)/s) ?? [];
    return `${stateAndParent} ${name} ${read("cmdline").replaceAll("\0", " ")}`;
  });

const outputOf = (command: string[], env: Env): string =>
  Bun.spawnSync(command, { env, timeout: TIMEOUT_MS, windowsHide: true }).stdout.toString();

/** A Seatbelt sandbox refuses to run `ps`, which is setuid. */
export const gitInPs = (from: number): GitProcess | undefined =>
  climb(from, (pid) => {
    const columns = ["state=", "ppid=", "ucomm=", "args="].flatMap((column) => ["-o", column]);
    return outputOf(["/bin/ps", "-ww", ...columns, "-p", String(pid)], {});
  });

/** Starting PowerShell is most of the cost, so it does the climbing. */
export function gitInCim(env: Env, from: number): GitProcess | undefined {
  const script = `$id = ${from}; foreach ($depth in 1..${MAX_DEPTH}) {
    $it = Get-CimInstance Win32_Process -Filter ('ProcessId=' + $id); if (!$it) { break };
    if ($it.Name -eq 'git.exe') { [string]$id + ' ' + $it.CommandLine; break }; $id = $it.ParentProcessId }`;
  const program = join(env.SYSTEMROOT ?? "C:\\Windows", "System32", "WindowsPowerShell", "v1.0", "powershell.exe");
  const output = orUndefined(() => outputOf([program, "-NoProfile", "-NonInteractive", "-Command", script], env));
  const [, pid, commandLine] = output?.match(/^(\d+) (.+)/s) ?? [];
  return commandLine ? { pid: Number(pid), commandLine } : undefined;
}
