/** `bun run docs` writes the parts of the manual that come from the code. A test checks that they are current. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadGroups } from "../src/cli/groups.ts";
import { GLOBAL_OPTIONS } from "../src/cli/help.ts";
import { SETTING_NAMES, type Setting, settingOf, variableOf } from "../src/config/settings.ts";
import { projectRoot } from "./compile.ts";

const MARKER = "<!-- All that follows is written by build/docs.ts. -->";

const code = (text: string): string => `\`${text}\``;

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [heading, heading.map(() => "---"), ...rows].map(line).join("\n");
}

const flagsOf = (options: Record<string, string> = {}): string => Object.keys(options).map(code).join(", ");

/** What each option does is left to `--help`. */
async function commands(): Promise<string> {
  const sections = (await loadGroups()).map(({ title, commands }) => {
    const rows = commands.map(({ name, usage, summary, options }) => [
      code(usage ? `${name} ${usage}` : name),
      summary,
      flagsOf(options),
    ]);
    return `## ${title}\n\n${table(["Command", "Does", "Options"], rows)}`;
  });
  return [`Every command takes ${flagsOf(GLOBAL_OPTIONS)}.`, ...sections].join("\n\n");
}

const RIGHTS = {
  any: "set",
  additive: "add",
  project: "propose",
  personal: "suggest",
  own: "turn off",
  credential: "no",
};

const repositoryRights = ({ trust }: Setting<unknown>): string =>
  typeof trust === "function" ? "tighten" : trust ? RIGHTS[trust] : "no";

function settings(): string {
  const rows = SETTING_NAMES.map((name) => {
    const setting = settingOf(name);
    const value = JSON.stringify(setting.default);
    const shown =
      value === '""' ? "" : value.length > 40 ? "[built in](other-tools.md#report-events-with-hook)" : code(value);
    const variable = setting.trust === "own" ? "" : code(setting.variables?.[0] ?? variableOf(name));
    return [code(name), shown, setting.about, variable, repositoryRights(setting)];
  });
  return table(["Setting", "Default", "Meaning", "Variable", "A repository may"], rows);
}

/** Each page's path, with the text that it should have. */
export async function generatedPages(): Promise<[string, string][]> {
  return Object.entries({ "commands.md": await commands(), "settings.md": settings() }).map(([name, generated]) => {
    const path = join(projectRoot, "docs", name);
    return [path, `${readFileSync(path, "utf8").split(MARKER)[0]}${MARKER}\n\n${generated}\n`];
  });
}

if (import.meta.main) for (const [path, text] of await generatedPages()) writeFileSync(path, text);
