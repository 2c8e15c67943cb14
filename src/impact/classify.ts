import type { Settings } from "../config/settings.ts";
import type { Change, FileDiff, Impact } from "../model/change.ts";
import { MARKER } from "../redact/redact.ts";
import { verbOf } from "./data/config.ts";
import { type Finding, high, low, lowOrMid, mid, quote } from "./finding.ts";
import { OTHER, RULES, type Rule } from "./rules.ts";

export type ImpactSettings = Pick<Settings, "preferLowLevel" | "impactRules">;

/** Highest first. */
export const LEVELS = ["high", "mid", "low"] as const satisfies Impact[];

const MAX_REASONS = 5;
/** No team rule applies to these, or a change could wave itself through CI. */
const OWN_SETTINGS = /^(?:\.talk\/config[.\w]*|conversation-tracker\.config\.json|\.env(?:\.local)?)$/;
const SUBMODULE = /^Subproject commit [\da-f]+\n$/;

export const isAtLeast = (level: Impact, floor: Impact): boolean => LEVELS.indexOf(level) <= LEVELS.indexOf(floor);

/** A file's impact, with the reasons for that level. They name things in the file, but never quote a value. */
function rate(diff: FileDiff, rule: Rule, siblings: FileDiff[], settings: ImpactSettings): Change {
  const findings = teamRule(diff, settings.impactRules) ?? examine(diff, rule, siblings);
  const levelOf = ({ level, orElse }: Finding) => (settings.preferLowLevel ? level : (orElse ?? level));
  const level = LEVELS.find((each) => findings.some((finding) => levelOf(finding) === each)) ?? "low";
  const reasons = [...new Set(findings.filter((finding) => levelOf(finding) === level).map(({ reason }) => reason))];
  if (reasons.length > MAX_REASONS)
    reasons.splice(MAX_REASONS - 1, Infinity, `and ${reasons.length - MAX_REASONS + 1} more`);
  return { ...diff, level, reasons };
}

/** Every file of one diff, highest impact first and then by path. It sees code move within a package. */
export function classifyAll(diffs: FileDiff[], settings: ImpactSettings): Change[] {
  const changes = [...Map.groupBy(diffs, ({ path }) => ruleOf(path))].flatMap(([rule, list]) => {
    const folders = [...Map.groupBy(list, ({ path }) => folderOf(path)).values()];
    return folders.flatMap((siblings) => siblings.map((diff) => rate(diff, rule, siblings, settings)));
  });
  return changes.sort(byImpact);
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

export const byImpact = (a: Change, b: Change): number =>
  LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || (a.path < b.path ? -1 : 1);

/** Files that have the same answer must be given to `classifyAll` together. */
export const ratedWith = (path: string): string => (ruleOf(path).spansFolder ? folderOf(path) : path);

/** As in .gitignore, the last pattern that matches wins, one without a slash matches at any depth, and a folder covers what it holds. */
function teamRule({ path, from }: FileDiff, rules: Settings["impactRules"]): Finding[] | undefined {
  const entries = Object.entries(rules);
  if (entries.length === 0 || OWN_SETTINGS.test(path)) return undefined;
  const ruleFor = (file: string) =>
    entries.findLast(([pattern]) => {
      const glob = pattern.replace(/\/$/, "");
      const rooted = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
      return new Bun.Glob(rooted).match(file) || new Bun.Glob(`${rooted}/**`).match(file);
    });
  const matches = [path, from ?? path].map(ruleFor);
  const findings = matches.flatMap((rule) =>
    rule ? [{ level: rule[1], reason: `matches the rule for ${quote(rule[0])}` }] : [],
  );
  if (findings.length === 0) return undefined;
  // A move into or out of a rule's reach is judged at its other end too.
  return from && findings.length === 1 ? [...findings, move(from, path)] : findings;
}

function ruleOf(path: string): Rule {
  const rooted = `/${path}`;
  return RULES.find((rule) => rule.path.test(rooted)) ?? OTHER;
}

const plain = (text: string | null) => text?.replace(/^\ufeff/, "").replaceAll("\r\n", "\n") ?? null;

function examine(diff: FileDiff, rule: Rule, siblings: FileDiff[]): Finding[] {
  const moves = diff.from && diff.from !== diff.path ? [move(diff.from, diff.path)] : [];
  if (SUBMODULE.test(diff.after ?? diff.before ?? "")) return [high(`${verbOf(diff)} a submodule`)];
  if (diff.opaque) return [...moves, ...unseen(diff, rule)];
  const [before, after] = [plain(diff.before), plain(diff.after)];
  if (before !== after) return [...moves, ...rule.judge({ ...diff, before, after }, siblings)];
  if (moves.length > 0) return moves;
  if (diff.before !== diff.after) return [low("changes only line endings")];
  // A session's diffs are redacted before they get here.
  if (after?.includes(MARKER)) return [(rule.role === "contract" ? high : lowOrMid)("changes a redacted value")];
  return [low("leaves the content as it was")];
}

function unseen(diff: FileDiff, rule: Rule): Finding[] {
  const reason = `${verbOf(diff)} a file that is binary or too large to compare`;
  if (rule.role !== "aside") return [rule.role === "contract" ? high(reason) : mid(reason)];
  return rule === OTHER || /\.(json|ya?ml|toml|xml)$/.test(diff.path) ? [lowOrMid(reason)] : rule.judge(diff, []);
}

/** What a module is imported as. A Go package is its folder. */
const importPath = (path: string): string => path.replace(/(?:^|\/)[^/]+\.go$|(?:\/(?:index|__init__|mod))?\.\w+$/, "");

function move(from: string, to: string): Finding {
  const roles = [ruleOf(from).role, ruleOf(to).role];
  if (roles.includes("contract")) return high(`moves the file from ${quote(from)}`);
  if (roles[0] === "module" && importPath(from) !== importPath(to)) return high(`moves the module from ${quote(from)}`);
  return low(`renames ${quote(from)}`);
}
