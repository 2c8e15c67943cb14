/** How each assistant has a shell run a hook's line. Each wrapper gives the command, and what goes to its stdin. */
import { findTool } from "../support/sandbox.ts";

const plain = (shell) => (line, input) => ({ command: [findTool(shell), "-c", line], input });

const hereDocument = (shell) => (line, payload) =>
  plain(shell)(`${line} <<'CURSOR_HOOK_EOF'\n${payload}\nCURSOR_HOOK_EOF`);

const powerShell = (line, input) => ({
  command: [findTool("pwsh"), "-NoProfile", "-NonInteractive", "-Command", line],
  input,
});

/** Gemini CLI puts the environment into its settings, whatever the quoting. */
const expanded = (wrapper) => (line, payload, folder) =>
  wrapper(
    line.replace(/\$(\w+)|\$\{(\w+)\}/g, (all, bare, braced) => folder.sandbox.env[bare ?? braced] ?? all),
    payload,
  );

function fromFile(line, payload, folder) {
  const file = folder.sandbox.folder("tmp").file(`${crypto.randomUUID()}.json`);
  folder.write({ [file]: payload });
  return powerShell(
    `$OutputEncoding = [System.Text.Encoding]::UTF8; Get-Content -LiteralPath '${file}' -Raw | & { $input | ${line} }`,
  );
}

const CURSOR = {
  "sh, stdin": plain("sh"),
  "sh, here-document": hereDocument("sh"),
  "bash, here-document": hereDocument("bash"),
  "zsh, here-document": hereDocument("zsh"),
};

/** By whose line it is. Cursor runs Claude Code's too, and VS Code Copilot CLI's. */
export const WRAPPERS = {
  linux: {
    claude: { ...CURSOR, bash: plain("bash") },
    codex: { sh: plain("sh"), bash: plain("bash"), zsh: plain("zsh") },
    gemini: { bash: expanded(plain("bash")) },
    cursor: CURSOR,
    copilot: { sh: plain("sh"), bash: plain("bash") },
  },
  win32: {
    codex: { PowerShell: powerShell },
    gemini: {
      PowerShell: expanded((line, payload) =>
        powerShell(`${line}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`, payload),
      ),
    },
    cursor: {
      "PowerShell, stdin": powerShell,
      "PowerShell, file": fromFile,
      "PowerShell, here-string": (line, payload) => powerShell(`@'\n${payload}\n'@ | & ${line}`),
    },
    copilot: { PowerShell: powerShell },
  },
};

export function runWrapped(folder, wrapper, line, payload, env) {
  const { command, input } = wrapper(line, payload, folder);
  return folder.execAsync(command, { input, env });
}

export const lineOf = (entry) => (entry.hooks?.[0] ?? entry).command;
