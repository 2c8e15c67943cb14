/** What programs write, going by their arguments. One that is not known here, and has no flag that says so, writes nothing. */
import { posix } from "node:path";
import type { ShellWrite } from "../model/call.ts";
import { UNKNOWN } from "./words.ts";

export interface Invocation {
  program: string;
  args: string[];
  /** What it is given on stdin, as far as the command spells that out. */
  input: string;
  /** The same, for a file that the command wrote earlier. */
  textOf(path: string): string | undefined;
}

export interface Behaviour {
  writes?: Pick<ShellWrite, "how" | "paths">[];
  /** The text that it adds to what passes through it. */
  text?: string;
  computed?: boolean;
  /** Instructions that it follows. */
  recipe?: { language: "patch" | "sed" | "script"; text: string };
  /** Files that it reads, besides its operands. */
  reads?: string[];
  /** Shell code that it runs. */
  script?: string;
  /** The folder that it is told to work in. */
  folder?: string;
  commits?: boolean;
}

type Program = (invocation: Invocation, operands: string[]) => Behaviour;

const isFlag = (word: string): boolean => /^--?\d*[a-z-]/i.test(word) && !word.includes("\n");
const write = (how: ShellWrite["how"], paths: string[]) => ({ how, paths });
const writes = (how: ShellWrite["how"], paths: string[]): Behaviour => ({ writes: [write(how, paths)] });

/** The words that follow a flag, or its `=`. */
const valuesOf = (args: string[], flag: RegExp): string[] =>
  args.flatMap((word, index) => {
    const [name = "", ...value] = word.split("=");
    return flag.test(name) ? (value.length ? value.join("=") : (args[index + 1] ?? [])) : [];
  });

/** The destination may be a file or a folder. */
function copy({ args }: Invocation, operands: string[]) {
  const [target = operands.at(-1) ?? ""] = valuesOf(args, /^(-t|--target-directory)$/);
  const sources = operands.filter((operand) => operand !== target);
  const inside = sources.map((source) => posix.join(target, posix.basename(source)));
  return { sources, written: write("overwrite", sources.length > 1 ? inside : [target, ...inside]) };
}

const move: Program = (invocation, operands) => {
  const { sources, written } = copy(invocation, operands);
  return { writes: [write("remove", sources), written] };
};

/** `sed` and its kind: a script, and then files. */
const filter: Program = ({ args }, operands) => {
  const flagged = valuesOf(args, /^(-[a-z]*e|--expression)$/);
  // An empty word is the backup suffix of BSD's `-i ''`, and `inplace` the library of gawk's.
  const words = operands.filter((word) => word && word !== "inplace" && !valuesOf(args, /^-[Fv]$/).includes(word));
  const scripts = flagged.length ? flagged : words.slice(0, 1);
  const files = words.filter((word) => !scripts.includes(word));
  const isInPlace = args.some((word) => /^(-[a-hj-zE0-9]{0,5}i|--in-?place)/.test(word));
  const text = scripts.join("\n");
  const reads = text.match(/(?<=(?:^|[\d/$;{ ])r +)[^\s;}]+/gm) ?? [];
  return { ...(isInPlace && writes("edit", files)), text, reads, computed: true, recipe: { language: "sed", text } };
};

const SCRIPT_WRITES = /["'](?:[wax][bt+]?|r\+|>>?)["']|write|appendFile|put_contents|inplace/i;
const STRING = /["'`]([^\s"'`\\]{1,200})(?=["'`])/g;
const MAX_SCRIPT_PATHS = 100;

/** No parser here knows the script's language, so any of its strings may be a file's name, or the end of one. */
const interpreter: Program = (invocation, operands) => {
  const { args, input, textOf } = invocation;
  const [script = textOf(operands[0] ?? "") ?? input] = valuesOf(args, /^(-[a-z]*[cer]|--eval|eval)$/);
  const strings = [...script.matchAll(STRING)].map(([, text = ""]) => text);
  const names = [...operands.filter((word) => word !== script), ...strings]
    .filter((name) => /\w[./]|[./]\w|^[A-Z]/.test(name))
    .map((name) => name.replace(/\$?\{[^}]*\}|%s/g, UNKNOWN));
  const paths = [...new Set(names)].slice(0, MAX_SCRIPT_PATHS);
  return {
    ...(SCRIPT_WRITES.test(script) && writes("maybe", paths)),
    text: script,
    reads: paths,
    computed: true,
    recipe: { language: "script", text: script },
  };
};

const shell: Program = ({ args, input, textOf }, [file = ""]) => ({
  script: valuesOf(args, /^-[a-z]*c$/)[0] ?? textOf(file) ?? input,
});

const patch: Program = ({ input, textOf }, operands) => {
  const diff = [input, ...operands.map((operand) => textOf(operand) ?? operand)].join("\n");
  const headers = [...diff.matchAll(/^(?:\+\+\+ (?:b\/)?|\*\*\* (?:\w+ File|Move to): )([^\t\n]+)/gm)];
  const paths = headers.map(([, path = ""]) => path);
  return {
    ...writes("append", paths),
    text: diff.match(/(?<=^\+).*/gm)?.join("\n"),
    recipe: { language: "patch", text: diff },
  };
};

const git: Program = (invocation) => {
  const { args } = invocation;
  const start = args.findIndex((word, index) => !isFlag(word) && !/^-[Cc]$/.test(args[index - 1] ?? ""));
  const [verb, ...rest] = args.slice(start);
  const operands = rest.filter((word) => !isFlag(word));
  const verbs: Record<string, () => Behaviour> = {
    commit: () => ({ commits: true }),
    mv: () => move(invocation, operands),
    rm: () => writes("remove", operands),
    restore: () => writes("overwrite", operands),
    checkout: () => writes("overwrite", rest.some((word) => /^-b$/i.test(word)) ? [] : operands.slice(1)),
    apply: () => patch(invocation, operands),
  };
  const own = verb && Object.hasOwn(verbs, verb) ? verbs[verb]?.() : {};
  return { ...own, folder: valuesOf(args.slice(0, start), /^-C$/)[0] };
};

const CHANGES_PACKAGES =
  /^(?!run )(\S+ ){0,2}(i|install|add|remove|rm|uninstall|update|up|upgrade|dedupe|audit fix|init|new|pkg set|version \S+|lock|sync|get|mod|require|generate-lockfile)( |$)/;

/** With no verb, `yarn` and `bundle` install. */
const packageManager =
  (...files: string[]): Program =>
  ({ program, args }, operands) =>
    CHANGES_PACKAGES.test(operands.join(" ")) || (args.length === 0 && /^(yarn|bundle)$/.test(program))
      ? writes("generate", files)
      : {};

// biome-ignore format: one kind a line reads as a table
const PROGRAMS: [RegExp, Program][] = [
  [/^echo$/, ({ args }) => ({ text: args.filter((word) => !/^-[neE]+$/.test(word)).join(" "), computed: args.some((word) => word.includes(UNKNOWN)) })],
  [/^(printf|seq|yes)$/, ({ program, args }) => ({ text: [...(program === "seq" ? [program] : []), ...args].join("\n"), computed: true })],
  [/^(g?sed|[gm]?awk|jq|yq)$/, filter],
  [/^(perl|ruby)$/, (...given) => { const inPlace = filter(...given); return inPlace.writes ? inPlace : interpreter(...given); }],
  [/^(python[\d.]*|node|deno|php|tsx)$/, interpreter],
  [/^(ba|z|da)?sh$/, shell],
  [/^(tee|sponge)$/, ({ args }, files) => writes(args.some((word) => /^(-a|--append)$/.test(word)) ? "append" : "overwrite", files)],
  [/^(cp|install|rsync|scp|ln)$/, (...given) => ({ writes: [copy(...given).written] })],
  [/^mv$/, move],
  [/^(rm|unlink)$/, (_, files) => writes("remove", files)],
  [/^touch$/, (_, files) => writes("maybe", files)],
  [/^(chmod|truncate|ed|ex|dos2unix)$/, (_, files) => writes("edit", files)],
  [/^(patch|apply_?patch)$/, patch],
  [/^git$/, git],
  [/^bun$/, (...given) => (given[0].args[0] === "-e" ? interpreter : packageManager("package.json", "bun.lock", "bun.lockb"))(...given)],
  [/^(npm|pnpm|yarn)$/, packageManager("package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock")],
  [/^cargo$/, packageManager("Cargo.toml", "Cargo.lock")],
  [/^go$/, packageManager("go.mod", "go.sum", "go.work.sum")],
  [/^(uv|poetry|pdm|pipenv)$/, packageManager("pyproject.toml", "uv.lock", "poetry.lock", "pdm.lock", "Pipfile", "Pipfile.lock")],
  [/^(bundle|composer)$/, packageManager("Gemfile", "Gemfile.lock", "composer.json", "composer.lock")],
];

const programNamed = (name: string): Program | undefined => PROGRAMS.find(([names]) => names.test(name))?.[1];

/** These run the program that is among their arguments; `xargs` and `find` give it files that are not known. */
const RUNNER = /^(env|sudo|nice|nohup|command|exec|timeout|npx|bunx|xargs|find|(uv|poetry|bundle) (run|exec))\b/;

/** What `find` may come up with. */
function foundBy(args: string[]): string[] {
  const names = args.some((word) => /^(!|-not|-prune)$/.test(word)) ? [] : valuesOf(args, /^-i?name$/);
  return names.length ? names : [UNKNOWN];
}

function innerOf(invocation: Invocation): Invocation | undefined {
  const { program, args } = invocation;
  if (!RUNNER.test(`${program} ${args[0]}`)) return undefined;
  const first = program === "find" ? args.findIndex((word) => word.startsWith("-exec")) : 0;
  const start = args.findIndex((word, index) => first >= 0 && index >= first && programNamed(posix.basename(word)));
  if (start < 0) return undefined;
  const given = args.slice(start + 1).filter((word) => program !== "find" || !/^[;+]$/.test(word));
  const own = given.flatMap((word) =>
    word !== "{}" ? word : program === "find" ? foundBy(args.slice(0, first)) : UNKNOWN,
  );
  const inner = { ...invocation, program: posix.basename(args[start] ?? ""), args: own };
  return program === "xargs" && !given.includes("{}") ? { ...inner, input: "", args: [...own, UNKNOWN] } : inner;
}

const FIXES = /(^| )(--(write|fix|in-?place)|(go(fu?mpt|fmt|imports)|shfmt|prettier) (\S+ )?-w)\b/;
const FORMATTER = /^(fmt|format|black|isort|rustfmt|clang-format)$/;

/** Flags that mean the same to any program. */
function byFlags({ program, args }: Invocation, operands: string[]): Pick<ShellWrite, "how" | "paths">[] {
  const isFixer =
    FIXES.test([program, ...args].join(" ")) || [program, ...operands.slice(0, 2)].some((word) => FORMATTER.test(word));
  const outputs = valuesOf(args, /^(-[a-z]{0,3}o|--out(put|file|put-file)?|of)$/i).filter((path) =>
    /^(?!-).*\w/.test(path),
  );
  return [
    write("edit", isFixer ? [...operands, "."] : []),
    write("overwrite", outputs),
    write("remove", program === "find" && args.includes("-delete") ? foundBy(args) : []),
  ];
}

/** `reads` has the words that may name files which it reads. */
export function behaviourOf(invocation: Invocation): Behaviour & { reads: string[] } {
  const inner = innerOf(invocation);
  if (inner) return behaviourOf(inner);
  const operands = invocation.args.filter((word) => !isFlag(word));
  const known = programNamed(invocation.program)?.(invocation, operands) ?? {};
  const isUnderstood = known.writes || known.text !== undefined || known.script !== undefined || known.commits;
  return {
    ...known,
    ...(!isUnderstood && { writes: byFlags(invocation, operands) }),
    reads: [
      ...operands.filter((word) => word.length < 300 && !word.includes("\n") && !known.text?.includes(word)),
      ...(known.reads ?? []),
    ],
  };
}
