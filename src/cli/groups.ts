import type { Command } from "./command.ts";

/** The commands under each heading of the help. Each is loaded only when it is run. */
const GROUPS: Record<string, Record<string, () => Promise<{ command: Command }>>> = {
  "Set up": {
    init: () => import("./setup/init.ts"),
    doctor: () => import("./setup/doctor.ts"),
    uninstall: () => import("./setup/uninstall.ts"),
  },
  "See what was asked": {
    status: () => import("./sessions/status.ts"),
    sessions: () => import("./sessions/sessions.ts"),
    show: () => import("./sessions/show.ts"),
    resume: () => import("./sessions/resume.ts"),
  },
  "Read transcripts": {
    read: () => import("./transcripts/read.ts"),
  },
  "Trace lines": {
    why: () => import("./lines/why.ts"),
    context: () => import("./lines/context.ts"),
    blame: () => import("./lines/blame.ts"),
    log: () => import("./lines/log.ts"),
    sync: () => import("./lines/sync.ts"),
    export: () => import("./lines/export.ts"),
  },
  History: {
    import: () => import("./history/import.ts"),
    search: () => import("./history/search.ts"),
    stats: () => import("./history/stats.ts"),
    forget: () => import("./history/forget.ts"),
  },
  "Review changes": {
    classify: () => import("./review/classify.ts"),
    ui: () => import("./review/ui.ts"),
    report: () => import("./review/report.ts"),
  },
  "Branches and pull requests": {
    pr: () => import("./share/pr.ts"),
    prune: () => import("./share/prune.ts"),
  },
  Connect: {
    ingest: () => import("./services/ingest.ts"),
    mcp: () => import("./services/mcp.ts"),
    lsp: () => import("./services/lsp.ts"),
  },
  "Record and configure": {
    monitor: () => import("./record/monitor.ts"),
    hook: () => import("./record/hook.ts"),
    flush: () => import("./record/flush.ts"),
    config: () => import("./record/config.ts"),
    completions: () => import("./record/completions.ts"),
  },
};

export const COMMANDS = new Map(Object.values(GROUPS).flatMap((commands) => Object.entries(commands)));

/** The commands that only ask the store questions. */
export const READING = "status sessions show read why context blame log export search stats ui report".split(" ");

/** Every command, loaded, under its heading. */
export const loadGroups = () =>
  Promise.all(
    Object.entries(GROUPS).map(async ([title, commands]) => ({
      title,
      commands: await Promise.all(
        Object.entries(commands).map(async ([name, load]) => ({ name, ...(await load()).command })),
      ),
    })),
  );
