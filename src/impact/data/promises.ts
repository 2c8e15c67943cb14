/** What a package's manifest promises its users: the runtimes and peers that it works with, its name, and its ways in. */
import type { FileDiff } from "../../model/change.ts";
import { breaking, type Finding, ofKind, quote } from "../finding.ts";
import { isPrivate } from "../packages/manifest.ts";
import { type Entries, readSides } from "./entries.ts";
import { raisesMinimum } from "./versions.ts";

/** Keys of a manifest that is data. The group names what is needed. */
const MINIMUM_KEYS = [
  /^engines>(?!(?:p?npm|yarn)$)(.+)/,
  /^peerDependencies>(.+)/,
  /^(?:workspace>)?package>(rust)-version$/,
  /^(?:project>requires-|tool>poetry>dependencies>)(python)$|^options>(python)_requires$/,
  /^require>(php)$/,
  /^environment>(sdk|flutter)$/,
  /^project>properties>(?:maven\.compiler\.(release|target)|(java)\.version)$|>maven-compiler-plugin>configuration>(release|target)$/,
];

/** Statements of a manifest that is a program. The groups are the runtime and its version. */
const MINIMUM_STATEMENTS = [
  /^(go) +(\d[\d.]*)/m,
  /required_(ruby)_version\b[^"'\n]*["']([^"'\n]+)/,
  /(python)_requires *= *["']([^"'\n]+)/,
  /\b(targetCompatibility|minSdk(?:Version)?|jvmTarget)\b[^\d\n]*(\d[\d._]*)/,
];

/** Keys that users name when they import, install or run the package. */
const OFFERS: [RegExp, noun: string][] = [
  [/^exports>(\.[^>]*)/, "entry point"],
  [/^(?:bin|project>scripts|tool>poetry>scripts)>(.+)/, "command"],
  [/^features>(?!default$|_|unstable)(.+)/, "feature"],
  [/^(?:project>optional-dependencies|tool>poetry>extras)>(?!dev|test|docs?$|lint|typ)(.+)/, "extra"],
];

const NAME = /^(?:(?:package|project|tool>poetry)>)?name$|^project>artifactId$/;
const REQUIRE = /^exports>(?:\.>)?(?:[^.>][^>]*>)*require(?:>|$)/;

function minimums(text: string, entries: Entries | undefined): Map<string, string> {
  const found = new Map<string, string>();
  for (const [key, value] of entries ?? []) {
    const name = MINIMUM_KEYS.flatMap((pattern) => pattern.exec(key)?.slice(1) ?? []).find(Boolean);
    if (name && /\d|^\*$/.test(value)) found.set(name.replace(/^(?:release|target)$/, "java"), value);
  }
  // Each edition needs a newer compiler.
  const edition = entries?.get("package>edition");
  if (edition && !entries?.keys().some((key) => key.startsWith("package>rust-version"))) found.set("edition", edition);
  for (const pattern of entries ? [] : MINIMUM_STATEMENTS) {
    const [, name, range] = pattern.exec(text) ?? [];
    if (name && range) found.set(name, range);
  }
  return found;
}

function offers(entries: Entries): Set<string> {
  const found = new Set<string>();
  for (const [key, value] of entries) {
    for (const [pattern, noun] of OFFERS) {
      const name = pattern.exec(key)?.[1];
      if (name && name !== "." && name !== "./package.json") found.add(`${noun} ${quote(name.replace("./", ""))}`);
    }
    if (/>TargetFrameworks?$/.test(key))
      for (const each of value.split(";").filter((name) => /^net/.test(name))) found.add(`target ${quote(each)}`);
    // Cargo makes a feature of each optional dependency.
    const optional = value === "true" && key.match(/^dependencies>(.+)>optional$/)?.[1];
    if (optional && !entries.values().some((each) => each.includes(`dep:${optional}`)))
      found.add(`feature ${quote(optional)}`);
  }
  const isCommonJs = entries.get("type") !== "module" || entries.get("main")?.endsWith(".cjs");
  if (entries.keys().some((key) => REQUIRE.test(key)) || (isCommonJs && entries.has("main")))
    found.add("support for `require`");
  return found;
}

function withdrawn(before: Entries, after: Entries): string[] {
  // The package has moved out of what is now a workspace's root.
  if (after.has("workspace>members") && !after.has("package>name")) return [];
  const renamed = [...before].some(([key, name]) => NAME.test(key) && after.has(key) && after.get(key) !== name);
  const hasWildcard = after.keys().some((key) => key.startsWith("exports>./*"));
  const gone = [...offers(before).difference(offers(after))].filter(
    (each) => !hasWildcard || !each.startsWith("entry"),
  );
  return [...(renamed ? ["renames the package"] : []), ...gone.map((each) => `removes ${each}`)];
}

const isRequiredPeer = (entries: Entries, name: string): boolean =>
  entries.has(`peerDependencies>${name}`) && entries.get(`peerDependenciesMeta>${name}>optional`) !== "true";

export function brokenPromises(diff: FileDiff): Finding[] {
  if (diff.before === null || diff.after === null) return [];
  const [before, after] = readSides(diff.path, diff) ?? [];
  if (before && isPrivate({ folder: diff.path.replace(/[^/]*$/, ""), entries: before })) return [];
  const old = minimums(diff.before, before);
  const needs = [...minimums(diff.after, after)].flatMap(([name, range]) => {
    const was = old.get(name);
    if (was !== undefined) return raisesMinimum(was, range) ? `raises the minimum version of ${quote(name)}` : [];
    return after && isRequiredPeer(after, name) ? `adds required peer dependency ${quote(name)}` : [];
  });
  const [oldModule, newModule] = [diff.before, diff.after].map((text) => text.match(/^module +(\S+)/m)?.[1]);
  const api = before && after ? withdrawn(before, after) : oldModule !== newModule ? ["renames the module"] : [];
  return [...ofKind("dependency", needs.map(breaking)), ...ofKind("api", api.map(breaking))];
}
