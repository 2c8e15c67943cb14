/** What a change does to the users of a module. */
import { type Finding, high, mid, midOrHigh, quote } from "../finding.ts";
import { type Declaration, type Entry, hasBody, type Language, type Outline, type Parameter } from "./outline.ts";
import { sameTokens, spell, type Token } from "./tokens.ts";
import { covers, type Scope } from "./types.ts";

const MAX_OVERLOADS = 50;
const PACKAGE = /^(?:package|namespace) /;

/** `elsewhere` finds a name in the other files of the same module. */
export function compareApi(
  before: Outline,
  after: Outline,
  language: Language,
  elsewhere: (key: string) => Entry | undefined,
): Finding[] {
  const findings: Finding[] = [];
  const gone = new Set<string>();
  const gainsWildcard = [...after.keys()].some((key) => key[0] === "*" && !before.has(key));
  for (const [key, old] of before) {
    // The members of a type that is now imported are out of sight.
    const isOutOfSight = !!old.owner && (gone.has(old.owner) || isImported(after.get(old.owner)));
    if (isOutOfSight) gone.add(key);
    if (isOutOfSight || old.exposed.length === 0) continue;
    // A package that a deleted file names is still there for the others.
    if (after.size === 0 && PACKAGE.test(key)) continue;
    const now = after.get(key) ?? elsewhere(key);
    if (now?.exposed.length) {
      if (!old.exposed.every((was, index) => looksTheSame(was, now.exposed[index])))
        findings.push(...compareEntry(old, now, before, after, language));
    } else if (
      !now?.declarations.some(({ kind }) => kind === "import" && language.hintsOnly) &&
      !isInherited(key, old, after)
    ) {
      gone.add(key);
      const reason = removal(key, old, now);
      const basesOf = (outline: Outline) => new Set(outline.get(old.owner ?? "")?.declarations[0]?.bases);
      if (gainsWildcard && !old.owner) findings.push(midOrHigh(`${reason}, unless a new re-export supplies it`));
      else if (!now && !basesOf(after).isSubsetOf(basesOf(before)))
        findings.push(midOrHigh(`${reason}, unless a new base type supplies it`));
      else findings.push(high(reason));
    }
  }
  for (const [key, now] of after) {
    const [added] = now.exposed;
    const owner = added && !before.has(key) ? before.get(now.owner ?? "")?.exposed[0] : undefined;
    if (!added || !owner || added.overrides) continue;
    if (added.demands === "implementing") findings.push(high(`adds required member ${quote(now.name)}`));
    else if (added.demands) findings.push(midOrHigh(`adds ${quote(now.name)} to an exhaustive type`));
    // A base type may have asked for the same arguments.
    else if (/\.(?:constructor|__init__)$/.test(key) && added.parameters?.().some(required))
      findings.push((owner.bases?.length ? midOrHigh : high)(`adds a required parameter to ${quote(now.name)}`));
  }
  return findings;
}

const required = ({ optional, rest }: Parameter): boolean => !optional && !rest;

const isImported = (entry: Entry | undefined): boolean =>
  !!entry?.name && entry.declarations.every(({ kind }) => kind === "import");

function removal(key: string, old: Entry, now: Entry | undefined): string {
  if (PACKAGE.test(key)) return `moves out of ${key.replace(/ (.*)/, (_, name) => ` ${quote(name)}`)}`;
  if (!old.owner)
    return key === "default"
      ? "removes the default export"
      : `removes ${key.includes(" for ") ? "implementation" : "export"} ${quote(key)}`;
  if (now?.declarations.some(({ code }) => code.length > 0)) return `makes ${quote(old.name)} private`;
  return `removes public ${old.exposed[0]?.kind === "function" ? "method" : "member"} ${quote(old.name)}`;
}

/** Whether a member that its type no longer declares is still there through a base type. */
function isInherited(key: string, old: Entry, after: Outline): boolean {
  if (!old.owner) return false;
  if (old.exposed.every(({ overrides }) => overrides)) return true;
  const member = key.slice(old.owner.length);
  const owners = new Set([old.owner]);
  for (const owner of owners) {
    if (owners.size > 20) break;
    if (owner !== old.owner && after.has(owner + member)) return true;
    for (const base of after.get(owner)?.declarations[0]?.bases ?? []) owners.add(base);
  }
  return false;
}

const header = (declaration: Declaration): Token[] =>
  declaration.kind === "function" && hasBody(declaration) ? declaration.code.slice(0, -1) : declaration.code;

/** Whether all that users see of it is written as it was. */
const looksTheSame = (was: Declaration, is: Declaration | undefined): boolean =>
  is?.kind === was.kind && was.kind !== "import" && was.code.length > 0 && sameTokens(header(was), header(is));

/** Each old overload needs a new one that serves its callers. */
function compareEntry(old: Entry, now: Entry, before: Outline, after: Outline, { hintsOnly }: Language): Finding[] {
  const candidates = now.exposed.slice(0, MAX_OVERLOADS);
  return old.exposed.slice(0, MAX_OVERLOADS).flatMap((was) => {
    if (candidates.some((is) => looksTheSame(was, is))) return [];
    const alike = candidates.filter((is) => !is.parameters === !was.parameters);
    if (alike.length === 0 && (was.getter || candidates[0]?.getter))
      return [high(`turns ${quote(old.name)} into a ${was.getter ? "method" : "property"}`)];
    const results = alike.map((is) => {
      const [oldGenerics, newGenerics] = [generics(was, old, before), generics(is, now, after)];
      return compareDeclaration(quote(old.name), was, is, {
        hintsOnly,
        old: () => scopeOf(old, oldGenerics, newGenerics, before),
        now: () => scopeOf(now, newGenerics, oldGenerics, after),
      });
    });
    const weight = (findings: Finding[]) => findings.reduce((sum, { level }) => sum + (level === "high" ? 10 : 1), 0);
    const [best = []] = results.sort((a, b) => weight(a) - weight(b));
    if (weight(best) < 10 || now.exposed.length >= old.exposed.length) return best;
    return was.overrides ? [] : [high(`removes an overload of ${quote(old.name)}`)];
  });
}

const generics = (declaration: Declaration, entry: Entry, outline: Outline): string[] => [
  ...(outline.get(entry.owner ?? "")?.declarations[0]?.typeParameters ?? []),
  ...(declaration.typeParameters ?? []),
];

/** Type parameters that the other side lacks are read by position, so that renaming one changes nothing. */
function scopeOf(entry: Entry, own: string[], others: string[], outline: Outline): Scope {
  const renamed = [...new Set(own).difference(new Set(others))].map((name, index) => [name, `#${index}`] as const);
  return { renames: new Map([["Self", entry.owner ?? "Self"], ...renamed]), outline };
}

interface Reading {
  hintsOnly?: boolean;
  /** Called only for a type that has changed. */
  old(): Scope;
  now(): Scope;
}

/** Whether callers may still pass what they did, and whether they still get what they did. A missing annotation says nothing. */
function compareTypes(was: Token[] | undefined, is: Token[] | undefined, reading: Reading) {
  if (!was || !is || sameTokens(was, is)) return { takes: true, gives: true };
  const old = { type: was, ...reading.old() };
  const now = { type: is, ...reading.now() };
  const [wasNothing, isNothing] = [was, is].map((type) => /^(?:void|None|\( \))?$/.test(spell(type)));
  if (wasNothing || isNothing)
    return {
      takes: wasNothing === isNothing,
      gives: wasNothing === isNothing || spell(was) === "void" || spell(was) === "None",
    };
  return { takes: covers(now, old), gives: covers(old, now) };
}

/** A hint often changes only to describe the same code better, but hardly from one basic type to another. */
function levelOfRetyping(was: Token[] = [], is: Token[] = [], { hintsOnly }: Reading) {
  const [old, now] = hintsOnly
    ? [was, is].map(([first]) => first?.text.toLowerCase().match(/^(?:int|str|bytes|bool|list|dict)$/)?.[0])
    : [];
  return !hintsOnly || (old && now && old !== now) ? high : midOrHigh;
}

function compareDeclaration(name: string, was: Declaration, is: Declaration, reading: Reading): Finding[] {
  const findings: Finding[] = [];
  const retyped = levelOfRetyping(was.type, is.type, reading);
  if (was.parameters && is.parameters)
    findings.push(...compareParameters(name, was.parameters(), is.parameters(), reading));
  const { takes, gives } = compareTypes(was.type, is.type, reading);
  if (was.parameters) {
    const becomesAsync = /^(?:Promise|Task)\b/.test(spell(is.type ?? [])) && spell(was.type ?? []) === "void";
    if (!gives || becomesAsync) findings.push(retyped(`changes the return type of ${name}`));
  } else if (!takes) {
    findings.push(
      gives && was.kind === "value"
        ? midOrHigh(`narrows the type of ${name}`)
        : retyped(`${gives ? "narrows" : "changes"} the type of ${name}`),
    );
  }
  if (was.modifiers && is.modifiers && !was.type === !is.type) {
    for (const word of new Set(was.modifiers).symmetricDifference(new Set(is.modifiers))) {
      findings.push(high(is.modifiers.includes(word) ? `makes ${name} ${word}` : `makes ${name} no longer ${word}`));
    }
  }
  for (const word of is.restrictions ?? []) {
    if (was.restrictions?.includes(word) === false) findings.push(high(`restricts ${name} with ${quote(word)}`));
  }
  for (const word of was.abilities ?? []) {
    if (is.abilities?.includes(word) === false) findings.push(high(`makes ${name} no longer ${word}`));
  }
  if (is.demands === "implementing" && !was.demands) findings.push(high(`makes ${name} required`));
  for (const base of was.bases ?? []) {
    if (is.bases && !is.bases.includes(base)) findings.push(midOrHigh(`removes base type ${quote(base)} from ${name}`));
  }
  return findings;
}

function compareParameters(name: string, before: Parameter[], after: Parameter[], reading: Reading): Finding[] {
  const findings: Finding[] = [];
  const positions = (list: Parameter[]) => list.filter(({ passed }) => passed !== "by name");
  const oldNames = new Set(before.map((each) => each.name));
  const newNames = new Map(after.map((each) => [each.name, each]));
  const slots = positions(after);
  const takesAnyName = after.some(({ rest, passed }) => rest && passed);
  const matched = new Set<Parameter>();
  for (const [index, old] of before.entries()) {
    const parameter = `parameter ${old.name ? quote(old.name) : index + 1}`;
    const namesake = old.name && old.name !== "_" ? newNames.get(old.name) : undefined;
    const slot =
      old.passed === "by name" ? undefined : (slots[index] ?? (slots.at(-1)?.rest ? slots.at(-1) : undefined));
    const isRenamed = slot && (slot.rest || !slot.name || slot.name === "_" || !oldNames.has(slot.name));
    const now = namesake ?? (isRenamed ? slot : undefined);
    if (!now) {
      if (old.passed !== "by name" || !takesAnyName) findings.push(high(`removes ${parameter} from ${name}`));
      continue;
    }
    matched.add(now);
    if (now.rest && !old.rest) continue;
    if (old.passed !== "by name" && now !== slot && !old.rest) {
      const moved =
        now.passed === "by name" ? `makes ${parameter} of ${name} keyword-only` : `reorders the parameters of ${name}`;
      // Whatever was inserted or removed before it is the cause, and is reported for itself.
      const explained =
        after.length < before.length || after.some((each) => required(each) && !oldNames.has(each.name));
      if (!explained) findings.push(high(moved));
    }
    if (old.passed && !old.rest && !namesake) findings.push(high(`renames ${parameter} of ${name}`));
    if (!required(old) && required(now)) findings.push(high(`makes ${parameter} of ${name} required`));
    if (!compareTypes(old.type, now.type, reading).takes) {
      findings.push(levelOfRetyping(old.type, now.type, reading)(`changes the type of ${parameter} of ${name}`));
    }
    if (old.value && now.value && spell(old.value) !== spell(now.value))
      findings.push(mid(`changes the default of ${parameter} of ${name}`));
  }
  if (after.some((each) => required(each) && !matched.has(each)))
    findings.unshift(high(`adds a required parameter to ${name}`));
  return findings;
}
