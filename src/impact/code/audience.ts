/** Weighs what a file does to its exports against who can use them, and against what the other changed files do. */
import type { FileDiff } from "../../model/change.ts";
import { breaking, type Finding, harmless, low, mayBreak, midOrHigh, quote } from "../finding.ts";
import { folderOf, isTooling, type Project } from "../project.ts";
import { compareApi } from "./api.ts";
import { offeredIn } from "./contracts.ts";
import { modulesOf, type Outlines } from "./modules.ts";
import { type Language, type Outline, topOf } from "./outline.ts";
import { isInheritedFromImport, type Reach, reachOf, type Sides } from "./reach.ts";
import { rowOf } from "./source.ts";

/** A comment's mark that something is no part of the API. The group is the line that it stands on or above. */
const DISCLAIMED =
  /(?:@(?:internal|private|hidden|experimental|alpha|api private)|\bExperimental:|:nodoc:)[^\n]*\n(?:[ \t]*(?:[*#@[]|\/[/*])[^\n]*\n){0,40}([^\n(=:<{]*)/g;
const DISCLAIMED_BESIDE = /^([^\n(=<#]+)[^\n]*# ?:nodoc:/gm;

/** What is learnt of a diff lasts while more files are read; what is learnt of the whole project does not. */
const outlines = new WeakMap<FileDiff[], Outlines>();
const readings = new WeakMap<Project, Map<Language, Reading>>();

interface Reading extends Sides {
  /** All that the changed files now declare, by folder if that is how far a name may move. */
  moved: Map<string, Outline>;
  offered?: Set<string>;
}

function readingOf(project: Project, language: Language): Reading {
  return readings.getOrInsert(project, new Map()).getOrInsertComputed(language, () => {
    const known = outlines.getOrInsert(project.diffs, new Map());
    const [before, after] = [modulesOf(project.before, language, known), modulesOf(project.after, language, known)];
    return { before, after, moved: new Map() };
  });
}

const inInternalModule = (finding: Finding): Finding => ({
  ...harmless(finding),
  ...(finding.level === "high" && midOrHigh(`${finding.reason} in an internal module`)),
  kind: "logic",
});

/** `peers` are the changed files of the same language. */
export const weighIn =
  (language: Language) =>
  (diff: FileDiff, findings: Finding[], project: Project, peers: FileDiff[]): Finding[] => {
    const move = findings.find(({ kind, level }) => kind === "move" && level === "high");
    if (!move && !findings.some(({ breaks, subject, kind }) => breaks || (subject && kind === "move"))) return findings;
    const path = diff.from ?? diff.path;
    const isInternal = !!language.internal?.test(path);
    if (diff.partial || diff.opaque)
      return findings.map((each) => (isInternal && each.breaks ? inInternalModule(each) : each));

    const reading = readingOf(project, language);
    const before = reading.before.outline(path);
    const isPublished = !isTooling(path) && language.packaging?.isPublished(project.before, path) !== false;
    const reach = language.packaging && reachOf(diff, reading, language, isPublished ? language.packaging : undefined);
    const leaves = language.spans === "folder" && folderOf(path) !== folderOf(diff.path);
    const after = withMoved(leaves ? new Map() : reading.after.outline(diff.path), diff, reach, reading);
    const disclaimed = disclaimedIn(diff.before ?? "");
    const elsewhere = (key: string) => {
      // Wherever its type is declared, a method or an implementation may be in any file.
      const mayMove =
        language.spans ||
        before.get(key)?.exposed[0]?.global ||
        key.includes(" for ") ||
        (before.get(key)?.owner && isOpen(before, key));
      return mayMove ? movedWithin(path, reading, language, peers).get(key) : undefined;
    };
    const api = compareApi(before, after, language, elsewhere).flatMap((finding): Finding | [] => {
      const { subject = "" } = finding;
      if (finding.kind === "move") return [];
      if (subject.split(".").some((name) => disclaimed.has(name))) return inInternalModule(finding);
      if (before.get(subject)?.exposed[0]?.global) return finding;
      if (!after.has(subject) && isInheritedFromImport(subject, diff.path, reading, language)) return [];
      if (!reach) return isInternal ? inInternalModule(finding) : finding;
      const top = topOf(subject, before);
      const fate = reach.fates.get(top);
      const isRemoval = subject === top && !after.get(top)?.exposed.length;
      if (!fate) return !isRemoval && reach.isMet(top) ? finding : inInternalModule(finding);
      if (isInternal && !isPublished) return inInternalModule(finding);
      if (fate === "lost")
        return isRemoval ? { ...finding, ...breaking(certain(finding)), orElse: undefined } : finding;
      if (fate === "doubtful") return { ...finding, ...mayBreak(finding.reason) };
      return isRemoval || fate === "out of sight" ? [] : finding;
    });
    if (move) {
      const breaks = reach
        ? reach.losesPath
        : api.some((each) => each.breaks) || !!language.isLoadedByPath?.(project.before, path);
      const verdict = breaks && isPublished ? breaking(move.reason) : midOrHigh(move.reason);
      api.unshift({ ...move, ...verdict });
    }
    const rest = findings.filter((each) => each !== move && (each.subject === undefined || each.kind === "move"));
    const weighed = [
      ...(isPublished ? api : api.map(harmless)),
      ...rest.flatMap((each) => (each.offered?.isSubsetOf(offeredBy(peers, reading, language)) ? [] : each)),
    ];
    if (weighed.length === 0) return [{ ...low(`moves code out of ${quote(path)}`), kind: "move" }];
    return isTooling(path) ? weighed.map(harmless) : weighed;
  };

const certain = ({ reason }: Finding): string => reason.replace(/, unless .*/, "");

const isOpen = (outline: Outline, key: string): boolean =>
  !!outline.get(outline.get(key)?.owner ?? "")?.declarations.some(({ kind }) => kind === "scope");

function disclaimedIn(text: string): Set<string> {
  const lines = [...text.matchAll(DISCLAIMED), ...(text.includes(":nodoc:") ? text.matchAll(DISCLAIMED_BESIDE) : [])];
  return new Set(
    lines.flatMap(([, line = ""]) => line.replace(/ (?:extends|implements) .*/, "").match(/[\w$]+(?=\W*$)/) ?? []),
  );
}

/** The outline of a file, with the declarations that its old names now lead to in other files. */
function withMoved(own: Outline, diff: FileDiff, reach: Reach | undefined, { after }: Sides): Outline {
  const outline = new Map(own);
  for (const [name, fate] of reach?.fates ?? []) {
    if (typeof fate === "string" || name[0] === "*" || (fate.path === diff.path && fate.key === name)) continue;
    const renamed = (key: string) => key.replace(new RegExp(`(?<=^| for )${RegExp.escape(fate.key)}`), () => name);
    const home = after.outline(fate.path);
    for (const [key, entry] of home) {
      if (topOf(key, home) === fate.key)
        outline.set(renamed(key), { ...entry, owner: entry.owner && renamed(entry.owner) });
    }
  }
  return outline;
}

function movedWithin(path: string, { moved, after }: Reading, { spans }: Language, peers: FileDiff[]): Outline {
  const scope = (file: string) => (spans === "folder" ? folderOf(file) : "");
  return moved.getOrInsertComputed(scope(path), (wanted) => {
    const entries = peers.flatMap((peer) => (scope(peer.path) === wanted ? [...after.outline(peer.path)] : []));
    return new Map(entries.filter(([, { exposed }]) => exposed.length > 0));
  });
}

function offeredBy(peers: FileDiff[], reading: Reading, { syntax }: Language): Set<string> {
  reading.offered ??= new Set(peers.flatMap(({ after }) => offeredIn(rowOf(after, syntax))));
  return reading.offered;
}
