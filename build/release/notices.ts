import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectRoot } from "../compile.ts";

export const NOTICES = "THIRD-PARTY-NOTICES.md";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
}

const manifestOf = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function folderOf(name: string, from: string): string {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (from === dirname(from)) throw new Error(`${name} is not installed`);
  return folderOf(name, dirname(from));
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = manifestOf(folder);
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|copying|notice)/i.test(file));
  if (!files.length && !license) throw new Error(`${name} states no licence`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  const by = typeof author === "object" ? author.name : author;
  return [`## ${name} ${version}`, [license, by && `by ${by}`].filter(Boolean).join(", "), ...texts].join("\n\n");
}

/** A package's folder, and those of all that its `dependencies` lead to. */
function withDependencies(root: string): Set<string> {
  const folders = new Set([root]);
  for (const folder of folders)
    for (const name of Object.keys(manifestOf(folder).dependencies ?? {})) folders.add(folderOf(name, folder));
  return folders;
}

export function extensionNotices(): string {
  const notices = [...withDependencies(folderOf("vscode-languageclient", projectRoot))].map(noticeOf).sort();
  return `${["# Third-party notices", "The extension contains code from the packages below.", ...notices].join("\n\n")}\n`;
}

/** The licences of all that a binary can contain: Bun, and every package that `dependencies` leads to. */
export function thirdPartyNotices(): string {
  const folders = withDependencies(projectRoot);
  folders.delete(projectRoot);
  // src/cost/list-prices.json is made from its data.
  folders.add(folderOf("@pydantic/genai-prices", projectRoot));
  // Bun's packages of binaries carry no licence file; its package of types does.
  const bun = readFileSync(join(folderOf("bun-types", projectRoot), "docs/project/license.mdx"), "utf8");
  return `${[
    "# Third-party notices",
    "The convtrack binary contains the Bun runtime and code from the packages below. To use a modified Bun or JavaScriptCore, run `build/compile.ts` from convtrack's source with that Bun.",
    `## Bun ${Bun.version}`,
    `The full notice of this version is at https://github.com/oven-sh/bun/blob/bun-v${Bun.version}/LICENSE.md`,
    bun
      .replace(/^---\n.*?\n---\n/s, "")
      .replace(/^#/gm, "##")
      .trim(),
    ...[...folders].map(noticeOf).sort(),
  ].join("\n\n")}\n`;
}
