import type { FileDiff } from "../../model/change.ts";
import { type Finding, lowOrMid, midOrHigh, REORDERED } from "../finding.ts";
import { meansTheSame } from "./config.ts";
import { compareDependencies, type Pairs } from "./manifests.ts";

/** Where a lock file lists the project's own packages. */
const OWN = [
  /^ {4}"(?![^"\n]*node_modules\/)[^"\n]*\/[^"\n]*": \{\s*(?:"name": "[^"\n]*",\s*)?"version": "[^"\n]*",?$(?!\s*"resolved")/gm, // npm
  /^name = "[^"\n]+"\nversion = "[^"\n]+"$(?=\nsource = \{ (?:editable|virtual)|\ndependencies = |\n\n|\n?(?![\s\S]))/gm, // Cargo, uv
  /^PATH\n(?: .*\n)*/gm, // Bundler
];

/** How lock files pair a package with its version. Each has the two as its groups. */
const LOCKED = [
  /"(?:[^"\n]*node_modules\/)?([^"\n]+)": \{\s*(?:"(?:name|type|requested)": "[^"\n]*",\s*)*"(?:version|resolved)": "([^"\n]*)"/g, // npm, Pipenv, NuGet
  /^"?(@?[^@\s"]+)@.*:\n +version:? "?([^"\s]+)/gm, // Yarn
  /(?:^ {2}['"/]{0,2}|: \[")(@?[\w./-]+)@(\d[^:('"\s]*)/gm, // pnpm, Bun
  /^name = "([^"\n]+)"\nversion = "([^"\n]+)"/gm, // Cargo, Poetry, uv
  /^ {8,}"name": "([^"\n]+)",\s*"version": "([^"\n]+)"/gm, // Composer
  /^(?: {4}| {2}- )([\w./-]+) \((\d[^)\n]*)\)/gm, // Bundler, CocoaPods
  /^([\w.:-]+):(\d[^=\n]*)=/gm, // Gradle
];

export function lockFile(diff: FileDiff): Finding[] {
  const read = (text: string | null): Pairs => {
    const whole = /^\s*\{/.test(text ?? "") && !text?.includes('": {') ? spaced(text ?? "") : (text ?? "");
    const others = OWN.reduce((rest, pattern) => rest.replace(pattern, ""), whole);
    return LOCKED.flatMap((pattern) =>
      [...others.matchAll(pattern)].map(([, name = "", version = ""]): Pairs[number] => [name, version]),
    );
  };
  const [before, after] = [read(diff.before), read(diff.after)];
  const isKnown = before.length + after.length > 0 || OWN.some((pattern) => diff.after?.match(pattern));
  if (!isKnown) return meansTheSame(diff) ? [REORDERED] : [midOrHigh("changes locked dependencies")];
  const findings = compareDependencies(before, after, true);
  return findings.length > 0 ? findings : [lowOrMid("changes no locked version")];
}

/** Minified JSON with the spaces that `LOCKED` expects. */
const spaced = (json: string): string => json.replaceAll('":', '": ');
