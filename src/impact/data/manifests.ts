/** Package manifests: which dependencies come, go and change. */

import type { FileDiff } from "../../model/change.ts";
import {
  differences,
  type Finding,
  high,
  low,
  lowOrMid,
  mid,
  midOrHigh,
  ofKind,
  quote,
  REORDERED,
  type Verb,
} from "../finding.ts";
import { describeKeys, meaningOf, meansTheSame, verbOf } from "./config.ts";
import { type Entries, readSides } from "./entries.ts";
import { isSmallBump } from "./versions.ts";

/** A plain name needs no quotes. */
const dependency = (verb: Verb, name: string, level = high, noun = "dependency"): Finding =>
  level(`${verb} ${noun} ${quote(name).replace(/^`([a-z][a-z\d.-]*)`$/i, "$1")}`);

/** `isAside` marks what the project's users do not get from it directly: a development tool, or an indirect dependency. */
export type Pairs = [name: string, specification: string, isAside?: boolean][];

const DEVELOPMENT =
  /(?:^|[>/._-])(?:dev|tests?|testing|lint|docs?|typing|precommit)(?:[>/._-]|$)|^devDep|^dependency-groups|>group>|>plugin>|^build-system/;
const DEVELOPMENT_CALL = /^(?:add_development|test|androidTest|classpath|kapt|ksp)/;

export function compareDependencies(before: Pairs, after: Pairs, isLocked = false): Finding[] {
  const byName = (pairs: Pairs) =>
    new Map(
      [...Map.groupBy(pairs, ([name]) => name)].map(([name, list]) => [
        name,
        [...new Set(list.map(([, each]) => each))].sort().join(),
      ]),
    );
  const shipped = (pairs: Pairs) => byName(pairs.filter(([, , isAside]) => !isLocked && !isAside));
  const [old, now] = [shipped(before), shipped(after)];
  return differences(byName(before), byName(after)).map(([verb, name]) => {
    const [was, is] = [old.get(name), now.get(name)];
    const isDoubtful = was === is || (was !== undefined && is !== undefined && isSmallBump(was, is));
    return dependency(verb, name, isDoubtful ? midOrHigh : high, isLocked ? "locked dependency" : undefined);
  });
}

/** `Flask_Login >= 1` and `flask-login>=1` are one requirement. An option or a URL has no name that is safe to show. */
function requirement(line: string): Pairs[number] {
  const name = line.match(/^[a-z\d][\w.-]*(?=\s*(?:$|[[<>=!~;@(]))/i)?.[0] ?? "";
  return [name.toLowerCase().replace(/[_.]/g, "-"), line.slice(name.length).replace(/[\s'"]/g, "")];
}

const DESCRIPTIVE =
  /^(?:(?:project|package|metadata|workspace>package|tool>poetry|Project>PropertyGroup(?:>\d+)?)>)?(?:description|long_description\w*|keywords|authors?\w*|maintainers?|contributors|developers|homepage|bugs|repository\w*|documentation|readme|funding|categories|classifiers|urls?|project_urls|scm|support|badges|copyright|company|packageTags|packageReleaseNotes|\$schema|\/\/)(?:>|$)|^project>name$/i;
const OWN_VERSION =
  /^(?:(?:project|package|metadata|workspace>package|tool>poetry|Project>PropertyGroup(?:>\d+)?)>)?(?:assembly|file|package)?version(?:prefix|suffix)?$/i;
const LICENCE = /^(?:\w+>){0,2}licenses?(?:>|$)/i;
const TOOL =
  /^(?:eslintConfig|prettier|xo|standard|stylelint|commitlint|lint-staged|packageManager|(?:workspace>)?lints|(?:tool>)?(?:ruff|black|isort|pylint|flake8|mypy|pyright|pydocstyle|pycodestyle|codespell))\b/;
const TASK = /^scripts>(?!(?:pre|post)?install$|prepare$)/;

/** A manifest that is data. `named` finds a dependency's name in a key, and `listed` matches keys that list requirements. */
export const manifest =
  ({ named, listed }: { named?: RegExp; listed?: RegExp }) =>
  (diff: FileDiff): Finding[] => {
    const sides = diff.partial ? undefined : readSides(diff.path, diff);
    if (!sides) return fragment(diff);
    const read = (entries: Entries) => {
      const dependencies: Pairs = [];
      const rest: Entries = new Map();
      const isAside = (key: string) =>
        DEVELOPMENT.test(named?.test(key) ? key.slice(0, key.lastIndexOf(named.exec(key)?.[1] ?? "")) : key) ||
        entries.get(key.replace(/[^>]+$/, "scope")) === "test";
      for (const [key, value] of entries) {
        const name = named?.exec(key)?.[1];
        if (name) dependencies.push([name, `${key.replace(/>version$/, "")} ${value}`, isAside(key)]);
        else if (!listed?.test(key)) rest.set(key, value);
        else
          for (const [each, version] of value.split("\n").filter(Boolean).map(requirement))
            dependencies.push([each, key + version, isAside(key)]);
      }
      return { dependencies, rest };
    };
    const [before, after] = [read(sides[0]), read(sides[1])];
    const findings = compareDependencies(before.dependencies, after.dependencies);
    if (diff.before === null || diff.after === null) return [high(`${verbOf(diff)} a package manifest`), ...findings];
    const withoutTask = ([verb, key]: [Verb, string]): [Verb, string] => [verb, key.replace(TASK, "")];
    const groups = Map.groupBy(differences(before.rest, after.rest), ([, key]) =>
      [DESCRIPTIVE, OWN_VERSION, LICENCE, TASK, TOOL].find((pattern) => pattern.test(key)),
    );
    for (const [group, changes] of groups) {
      if (group === DESCRIPTIVE) findings.push(...ofKind("docs", describeKeys(changes, "descriptive field", low)));
      else if (group === OWN_VERSION)
        findings.push({ ...lowOrMid("changes the package's own version"), kind: "config" });
      else if (group === LICENCE) findings.push({ ...mid("changes the licence"), kind: "docs" });
      else if (group === TASK) findings.push(...ofKind("build", describeKeys(changes.map(withoutTask), "script", mid)));
      else findings.push(...ofKind("config", describeKeys(changes, "package setting", group ? midOrHigh : high)));
    }
    return findings.length > 0 ? findings : [REORDERED];
  };

/** Part of a manifest, or a broken one. A key whose value is a version is taken for a dependency. */
function fragment(diff: FileDiff): Finding[] {
  if (meansTheSame(diff)) return [REORDERED];
  const pairs = (text: string | null) =>
    new Map(
      [...(text ?? "").matchAll(/(?:^|[{,])[ \t]*"?([\w@/.-]+)"? *[:=] *"([^"\n]*)"/gm)].map(
        ([, key = "", value = ""]) => [key, value],
      ),
    );
  const [before, after] = [pairs(diff.before), pairs(diff.after)];
  const findings = differences(before, after).map(([verb, key]) => {
    if (DESCRIPTIVE.test(key) || OWN_VERSION.test(key)) return low(`${verb} descriptive field ${quote(key)}`);
    return /^[~^<>=]*\d|^(?:\*|latest|workspace:)/.test(after.get(key) ?? before.get(key) ?? "")
      ? dependency(verb, key)
      : high(`${verb} package setting ${quote(key)}`);
  });
  return findings.length > 0 ? findings : [high("changes the package manifest")];
}

export function requirements(diff: FileDiff): Finding[] {
  const read = (text: string | null) =>
    (text ?? "")
      .replace(/\\\n/g, " ")
      .split("\n")
      .map((line) => line.replace(/(?:^|\s)#.*|--hash=\S+/g, "").trim())
      .filter(Boolean)
      .map(requirement)
      .map(([name, version]): Pairs[number] => [name, version, DEVELOPMENT.test(diff.path)]);
  const findings = compareDependencies(read(diff.before), read(diff.after));
  return findings.length > 0 ? findings : [REORDERED];
}

export function goModule(diff: FileDiff): Finding[] {
  const read = (text: string | null): Pairs =>
    (text ?? "").split("\n").flatMap((line) => {
      const [name, ...rest] = line
        .replace(/\/\/.*|^\s*(?:require|replace|exclude)\b|[()]/g, "")
        .trim()
        .split(/\s+/);
      return name ? [[name, rest.join(" "), name === "toolchain" || line.includes("// indirect")]] : [];
    });
  const findings = compareDependencies(read(diff.before), read(diff.after));
  const directives = findings.map((finding) => ({
    ...finding,
    reason: finding.reason.replace(/dependency (module|go|toolchain)$/, "the `$1` directive"),
  }));
  return findings.length > 0 ? directives : [REORDERED];
}

const SCRIPT_METADATA =
  /\b(?:\w*description|summary|authors?|author_email|email|homepage|url|keywords|version|versionName|versionCode) (?:= |: )?(?:"[^\0]*|\d+ )\0/g;

/** A manifest that is a program. `pattern` matches its tokens, each followed by a NUL, and its group is a dependency's name. */
export const buildScript =
  (pattern: RegExp) =>
  (diff: FileDiff): Finding[] => {
    const [before, after] = [diff.before, diff.after].map((text) =>
      meaningOf(diff.path, text)
        .map((token) => (token[0] === '"' ? `${token}\0` : `${token} `))
        .join(""),
    ) as [string, string];
    const read = (text: string): Pairs =>
      [...text.matchAll(pattern)].map(({ 0: whole, 1: name = "", index }) => {
        // A gem's users get what its gemspec lists, and nothing of the Gemfile beside it.
        const inGroup = /\bgroup : (?:development|test)\b(?![\s\S]*\bend\b)/.test(
          text.slice(Math.max(0, index - 2000), index),
        );
        const isAside =
          DEVELOPMENT_CALL.test(whole) ||
          inGroup ||
          /: (?:development|test)\b/.test(whole) ||
          /(?:^|\n )gemspec /.test(text);
        return [name, whole.replace(/[() ]/g, "").replace(/\0/g, " "), isAside];
      });
    const findings = compareDependencies(read(before), read(after));
    const restOf = (text: string) => text.replace(pattern, "").replace(/\n |, /g, "");
    const [oldRest, newRest] = [restOf(before), restOf(after)];
    if (oldRest.replace(SCRIPT_METADATA, "") !== newRest.replace(SCRIPT_METADATA, ""))
      findings.push({ ...high("changes the build script"), kind: "build" });
    else if (oldRest !== newRest) findings.push({ ...low("changes descriptive fields"), kind: "docs" });
    return findings.length > 0 ? findings : [REORDERED];
  };
