/** What a shell command's own text says that it does. Nothing is run, and no file is looked at. */
import { posix } from "node:path";
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import type { ShellWrite, Spelling } from "../model/call.ts";
import { type Behaviour, behaviourOf } from "./programs.ts";
import { type Expansions, expandArgument, expandParts, expandWord, UNKNOWN } from "./words.ts";

/** With the folder that it is followed in, and the files that its program writes. */
export type Recipe = NonNullable<Behaviour["recipe"]> & { folder: string; paths: string[] };

export interface Effects {
  writes: ShellWrite[];
  recipes: Recipe[];
  /** The folders that it goes to. */
  folders: string[];
  /** It runs `git commit`. */
  commits: boolean;
  /** The words that may name files whose text it prints. */
  shown: string[];
}

interface Reading extends Effects {
  folder: string;
  variables: Map<string, string>;
  /** What the command has put in each file so far, which a later part of it may move, copy or run. */
  files: Map<string, Spelling>;
  /** How many more commands, and characters of what they print, may be read. Loops are read once for each value. */
  budget: { commands: number; characters: number };
}

const VIEWER = /^(cat|bat|sed|head|tail|nl|less|more|awk|grep|rg|type|get-content)$/i;

const NOTHING: Spelling = { text: "", computed: false, reads: [] };

const joined = (parts: Spelling[]): Spelling => ({
  text: [...new Set(parts.flatMap(({ text }) => text || []))].join("\n"),
  computed: parts.some(({ computed }) => computed),
  reads: [...new Set(parts.flatMap(({ reads }) => reads))].slice(0, 20),
});

/** `files` has the text of some that were written before it. */
export function readCommand(text: string, files = new Map<string, string>()): Effects {
  const reading: Reading = {
    writes: [],
    recipes: [],
    folders: [],
    commits: false,
    shown: [],
    folder: ".",
    variables: new Map([["HOME", "~"]]),
    files: new Map(files.entries().map(([path, text]) => [path, { ...NOTHING, text }])),
    budget: { commands: 2000, characters: 10 * text.length + 100_000 },
  };
  readScript(reading, text, NOTHING);
  const { writes, recipes, folders, commits, shown } = reading;
  return { writes, recipes, folders, commits, shown };
}

/** A shell runs nothing of a line that it cannot parse. */
function readScript(reading: Reading, text: string, input: Spelling): Spelling {
  const { commands, errors = [] } = parse(text);
  const end = Math.min(...errors.map(({ pos }) => text.lastIndexOf("\n", pos)));
  return joined(commands.filter((statement) => statement.end <= end).map((each) => visit(reading, each, input)));
}

/** Returns what the node prints. */
function visit(reading: Reading, node: SyntaxNode, input: Spelling): Spelling {
  if (reading.budget.commands < 0 || reading.budget.characters < 0) return NOTHING;
  switch (node.type) {
    case "Command":
      return redirected(reading, node.redirects, input, (given) => run(reading, node, given));
    case "Redirected":
      return redirected(reading, node.redirects, input, (given) => visit(reading, node.command, given));
    case "Pipeline":
      return node.commands.reduce((flow, command) => visit(reading, command, flow), input);
    case "Subshell":
    case "CommandExpansion":
      return inFolder(reading, ".", () => visitChildren(reading, node, input));
    case "For": {
      const values = node.wordlist?.flatMap((word) => expandArgument(word, expansions(reading))) ?? [UNKNOWN];
      const passes = values.map((value) => {
        reading.variables.set(node.name.value, value);
        return visit(reading, node.body, input);
      });
      return joined(passes);
    }
    default:
      return visitChildren(reading, node, input);
  }
}

function visitChildren(reading: Reading, node: SyntaxNode, input: Spelling): Spelling {
  const printed: Spelling[] = [];
  forEachChild(node, (child) => void printed.push(visit(reading, child, input)));
  return printed.length === 1 ? (printed[0] as Spelling) : joined(printed);
}

function inFolder<Result>(reading: Reading, folder: string, work: () => Result): Result {
  const outer = reading.folder;
  reading.folder = pathOf(reading, folder);
  const result = work();
  reading.folder = outer;
  return result;
}

/** A path that begins with an unknown folder may be anywhere. */
function pathOf({ folder }: Reading, typed: string): string {
  const path = typed.startsWith(`${UNKNOWN}/`) ? `/${typed}` : typed;
  return /^([/~]|[a-z]:)/i.test(path) ? posix.normalize(path) : posix.join(folder, path);
}

const expansions = (reading: Reading): Expansions => ({
  variable: (name) => (name === "PWD" ? "." : reading.variables.get(name)),
  substitute(node) {
    const { text, computed, reads } = visit(reading, node, NOTHING);
    return text && !computed && reads.length === 0 ? text.trimEnd() : undefined;
  },
});

function redirected(
  reading: Reading,
  redirects: readonly Redirection[],
  piped: Spelling,
  work: (input: Spelling) => Spelling,
): Spelling {
  const known = expansions(reading);
  const outputs: [ShellWrite["how"], string][] = [];
  let input = piped;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      const body = parts ? expandParts(parts, known) : text;
      input = { ...NOTHING, text: body, computed: Boolean(parts?.some(({ type }) => type !== "Literal")) };
      continue;
    }
    const target = redirect.target ? expandWord(redirect.target, known) : "";
    if (redirect.type === "HereString") input = { ...NOTHING, text: target };
    else if (redirect.operator === "<") input = contentOf(reading, [target]);
    else if (!redirect.operator.endsWith("&") && !(redirect.descriptor && target.startsWith("/dev/")))
      outputs.push([redirect.operator.endsWith(">>") ? "append" : "overwrite", target]);
  }
  const printed = work(input);
  for (const [how, target] of outputs) addWrite(reading, target === UNKNOWN ? "maybe" : how, [target], printed);
  return outputs.length ? NOTHING : printed;
}

function contentOf(reading: Reading, names: string[]): Spelling {
  const paths = names.map((name) => pathOf(reading, name));
  return joined(paths.map((path) => reading.files.get(path) ?? { ...NOTHING, reads: [path] }));
}

function run(reading: Reading, command: Command, input: Spelling): Spelling {
  const known = expansions(reading);
  reading.budget.commands--;
  for (const part of [...command.prefix, ...command.args]) {
    if (part.type !== "Assignment") continue;
    reading.variables.set(part.name, part.value.type === "Word" ? expandWord(part.value, known) : UNKNOWN);
  }
  const words = [command.name ?? [], command.args].flat();
  const [name, ...args] = words.flatMap((word) => (word.type === "Word" ? expandArgument(word, known) : word.text));
  if (name === undefined) return NOTHING;
  if (name === "cd" || name === "pushd") {
    const folder = args.at(-1) ?? "~";
    reading.folder = folder === UNKNOWN || folder === "-" ? `/${UNKNOWN}` : pathOf(reading, folder);
    reading.folders.push(reading.folder);
    return NOTHING;
  }

  const textOf = (path: string) => reading.files.get(pathOf(reading, path))?.text;
  const behaviour = behaviourOf({ program: posix.basename(name), args, input: input.text, textOf });
  const { script = textOf(name), folder = ".", text = "", computed = false, writes = [] } = behaviour;
  reading.commits ||= behaviour.commits ?? false;
  if (VIEWER.test(posix.basename(name))) reading.shown.push(...behaviour.reads.map((path) => pathOf(reading, path)));
  return inFolder(reading, folder, () => {
    if (folder !== ".") reading.folders.push(reading.folder);
    if (script !== undefined) {
      reading.budget.characters -= script.length;
      reading.budget.commands -= 100;
      return readScript(reading, script, NOTHING);
    }
    const printed = joined([input, contentOf(reading, behaviour.reads), { ...NOTHING, text, computed }]);
    reading.budget.characters -= printed.text.length;
    for (const { how, paths } of writes) addWrite(reading, how, paths, printed);
    const paths = writes.flatMap((write) => write.paths.map((path) => pathOf(reading, path)));
    if (behaviour.recipe?.text) reading.recipes.push({ ...behaviour.recipe, folder: reading.folder, paths });
    return printed;
  });
}

function addWrite(reading: Reading, how: ShellWrite["how"], typed: string[], printed: Spelling): void {
  const paths = typed.filter((path) => path && !path.startsWith("/dev/")).map((path) => pathOf(reading, path));
  if (paths.length === 0) return;
  const spelling = how === "remove" || how === "generate" ? NOTHING : printed;
  // A file that goes through a filter and back into its place has only been edited.
  const isFiltered = how === "overwrite" && spelling.computed && paths.some((path) => spelling.reads.includes(path));
  reading.writes.push({ how: isFiltered ? "edit" : how, paths, ...spelling });
  for (const path of how === "overwrite" || how === "append" ? paths : []) {
    const earlier = how === "append" ? [contentOf({ ...reading, folder: "." }, [path])] : [];
    reading.files.set(path, joined([...earlier, spelling]));
  }
}
