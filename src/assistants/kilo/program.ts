import type { Program } from "../opencode/program.ts";

export const KILO: Program = { name: "kilo", title: "Kilo", schema: "https://app.kilo.ai/config.json" };

/** It goes on from its editor extension's numbers, far above OpenCode's. */
export const isKiloVersion = (version = ""): boolean => Number.parseInt(version, 10) >= 7;

/** It once kept OpenCode's name for the file, and its own tables are newer than that. */
export const isKiloDatabase = (tables: Set<string>, file: string): boolean =>
  tables.has("kilo_board") || /(^|[\\/])kilo([\\/][^\\/]*|(-[^\\/]*)?\.db)$/.test(file);
