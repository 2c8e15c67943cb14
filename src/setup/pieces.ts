/** What convtrack puts into other programs' files, as plain data, and how each kind goes into a text and out again. */
import { getNodeValue, type Node } from "jsonc-parser/lib/esm/main.js";
import { isOurMatcher } from "../assistants/setup.ts";
import { isAssistantLine } from "./command-lines.ts";
import { insert, nodeAt, parseObject, remove } from "./json-text.ts";
import { isLfsHook, LFS_PADDING } from "./lfs.ts";
import { withoutTable, withTable } from "./toml-text.ts";

interface JsonPlace {
  at: string[];
  value: object;
  comments?: boolean;
  rejectsBom?: boolean;
  /** Keys that the file must have. A file left with only these is ours to delete. */
  required?: object;
}

export type Shape =
  /** A key of a JSON object. */
  | ({ type: "key" } & JsonPlace)
  /** A member of a JSON list of hooks, known by its command line and that line's guard. */
  | ({ type: "handler"; guard?: string } & JsonPlace)
  /** A TOML table. */
  | { type: "table"; at: string[]; value: object }
  /** A section of git's config, known by its header. */
  | { type: "section"; header: string; lines: string[] }
  /** One more `fetch` line of a remote in git's config. It is in the remote's own section, and so goes when that does. */
  | { type: "refspec"; remote: string; refspec: string }
  /** A line of `info/exclude`. */
  | { type: "pattern"; pattern: string }
  /** Lines at the top of a git hook, or with `besideLfs` out of Git LFS's sight if the hook has nothing else to do. */
  | { type: "script"; lines: string[]; besideLfs?: boolean }
  /** A whole file. One that lacks the words of `mark` is the user's own. */
  | { type: "file"; text: string; executable?: boolean; mark?: string };

export type Piece = Shape & {
  path: string;
  /** Whose file it is, and what the piece is for, as users are told. */
  owner: string;
  purpose: string;
};

/** Two pieces with one id take the same place, so the later replaces the earlier. */
export function idOf(piece: Piece): string {
  const { at, guard, header, pattern, refspec } = piece as Partial<Record<string, unknown>>;
  return JSON.stringify([piece.path, at, guard, header, pattern ?? refspec]);
}

export const SCRIPT_START = "# >>> convtrack";
const SCRIPT_END = "# <<< convtrack";
const SCRIPT_BLOCK = new RegExp(`^(?:${LFS_PADDING})?${SCRIPT_START}\\n[^]*?^${SCRIPT_END}\\n`, "m");
export const SHEBANG = "#!/bin/sh\n";

/** The patterns of ours that the text of `info/exclude` holds. */
export const patternsIn = (text: string): string[] =>
  [...text.matchAll(/^# convtrack\r?\n(.+)/gm)].map(([, pattern = ""]) => pattern);

/** Undefined stands for no file. Throws if the text is not what the file's owner could read. */
export function withPiece(text: string | undefined, piece: Shape): string {
  switch (piece.type) {
    case "key":
    case "handler":
      if (!text?.trim()) return withJson("{}\n", piece);
      return withJson(piece.rejectsBom ? text.replace(/^\uFEFF/, "") : text, piece);
    case "table":
      return withTable(text ?? "", piece.at, piece.value);
    case "section":
    case "pattern": {
      const newline = text?.includes("\r\n") ? "\r\n" : "\n";
      const lines = piece.type === "section" ? [piece.header, ...piece.lines] : ["# convtrack", piece.pattern];
      const added = lines.join(newline) + newline;
      const found = text?.match(linesOf(piece))?.[0];
      if (text && found) return text.replace(found, () => added);
      return !text || text.endsWith("\n") ? (text ?? "") + added : text + newline + added;
    }
    case "refspec":
      return withRefspec(text ?? "", piece);
    case "script":
      return withScript(withoutScript(text ?? ""), piece);
    case "file":
      if (isUsersOwn(text, piece.mark)) throw new Error("it is not convtrack's; give it another name");
      return piece.text;
  }
}

const isUsersOwn = (text = "", mark = ""): boolean => text.trim() !== "" && !text.includes(mark);

/** Whether an assistant's events depend on it. */
export const sendsEvents = (piece: Piece): boolean =>
  piece.type === "handler" || (piece.type === "file" && piece.mark !== undefined);

/** The remotes' sections in the text of git's config. */
export const remoteSections = (config: string) =>
  [...config.matchAll(/^[ \t]*\[remote "([^"\\\n]+)"\].*\r?\n(?:(?![ \t]*\[).*\r?\n|(?![ \t]*\[).+$)*/gm)].map(
    ({ 0: text, 1: remote = "", index }) => ({ remote, text, index }),
  );

/** After the remote's other refspecs, since git gives the first a meaning of its own. */
function withRefspec(config: string, piece: Extract<Shape, { type: "refspec" }>): string {
  if (linesOf(piece).test(config)) return config;
  const ends = remoteSections(config)
    .filter(({ remote }) => remote === piece.remote)
    .flatMap(({ text, index }) =>
      [...text.matchAll(/^[ \t]*fetch\s*=.*/gim)].map((line) => index + line.index + line[0].length),
    );
  const end = ends.at(-1);
  const newline = config.includes("\r\n") ? "\r\n" : "\n";
  return end === undefined ? config : `${config.slice(0, end)}${newline}\tfetch = ${piece.refspec}${config.slice(end)}`;
}

export const withoutScript = (text: string): string => text.replace(SCRIPT_BLOCK, "");

function withScript(rest: string, { lines, besideLfs }: Extract<Shape, { type: "script" }>): string {
  const block = (...first: string[]) => `${[SCRIPT_START, ...first, ...lines, SCRIPT_END].join("\n")}\n`;
  if (besideLfs && (rest === "" || rest === SHEBANG))
    return (
      LFS_PADDING +
      block("# Git LFS may replace this hook, as it begins with blanks. To add your own lines, put #!/bin/sh first.")
    );
  if (besideLfs && isLfsHook(rest)) return rest + LFS_PADDING + block("[ $? = 0 ] || exit 1");
  return (rest.startsWith("#!") ? rest : SHEBANG + rest).replace("\n", () => `\n${block()}`);
}

/** Undefined when nothing is left but what we put there. */
export function withoutPiece(text: string | undefined, piece: Shape): string | undefined {
  if (text === undefined) return undefined;
  if (piece.type === "file") return isUsersOwn(text, piece.mark) ? text : undefined;
  if (piece.type === "key" || piece.type === "handler") {
    // A file that has nothing of ours need not be readable.
    if (!text.includes(piece.type === "key" ? '"convtrack"' : " --from ")) return text;
    const rest = withoutJson(text, piece);
    const isBlank = ["{}", JSON.stringify(piece.required)].includes(rest.replace(/\s/g, ""));
    return rest !== text && isBlank ? undefined : rest;
  }
  if (piece.type === "table") {
    const rest = withoutTable(text, piece.at);
    return rest !== text && !rest.trim() ? undefined : rest;
  }
  const rest = text.replace(piece.type === "script" ? SCRIPT_BLOCK : linesOf(piece), "");
  return rest !== text && (rest === "" || rest === SHEBANG) ? undefined : rest;
}

/** A section has no end marker, since its file's owner would add new sections on our side of it. */
function linesOf(piece: Extract<Shape, { type: "section" | "pattern" | "refspec" }>): RegExp {
  if (piece.type === "refspec") return new RegExp(`\\r?\\n[ \\t]*fetch = ${RegExp.escape(piece.refspec)}$`, "m");
  return piece.type === "section"
    ? new RegExp(`^${RegExp.escape(piece.header)}[ \\t]*\\r?\\n(?:[ \\t]*[^\\s[#;][^\\n]*(?:\\n|$))*`, "m")
    : new RegExp(`^# convtrack\\r?\\n${RegExp.escape(piece.pattern)}(?:\\r?\\n|$)`, "m");
}

type JsonShape = Extract<Shape, { type: "key" | "handler" }>;

function nodesOf(root: Node, piece: JsonShape): Node[] {
  const place = nodeAt(root, piece.at);
  if (piece.type === "key") return place ? [place] : [];
  return (place?.children ?? [])
    .flatMap((member) => nodeAt(member, ["hooks"])?.children ?? [member])
    .filter((handler) => isAssistantLine(nodeAt(handler, ["command"])?.value, piece.guard));
}

function withJson(text: string, piece: JsonShape): string {
  const root = parseObject(text, piece.comments ?? false);
  const missing = Object.entries(piece.required ?? {}).find(([key]) => !nodeAt(root, [key]));
  if (missing) return withJson(insert(text, [missing[0]], missing[1]), piece);
  const [node, ...others] = nodesOf(root, piece);
  // Keys that the user or the assistant added to our entry, such as `env`, are theirs to keep.
  const present = node?.type === "object" ? { ...getNodeValue(node) } : undefined;
  if (piece.type === "key") {
    const value = { ...present, ...piece.value };
    return Bun.deepEquals(value, present) ? text : insert(withoutJson(text, piece), piece.at, value, false);
  }
  const { hooks, matcher: ours, ...flat } = piece.value as { hooks?: object[]; matcher?: string };
  const handler = { ...present, ...(hooks?.[0] ?? flat) };
  const holder = hooks ? node?.parent?.parent?.parent : node;
  const found = holder && nodeAt(holder, ["matcher"])?.value;
  // So is a matcher of their own.
  const matcher = typeof found === "string" && !isOurMatcher(found) ? found : ours;
  if (!others.length && matcher === found && Bun.deepEquals(handler, present)) return text;
  const value = hooks ? { matcher, hooks: [handler] } : { ...handler, matcher };
  return insert(withoutJson(text, piece), piece.at, value, true);
}

function withoutJson(text: string, piece: JsonShape): string {
  const [node] = nodesOf(parseObject(text), piece);
  if (!node) return text;
  // A group goes with its last handler, even if it has a matcher too.
  const group = piece.type === "handler" && node.parent?.children?.length === 1 && node.parent.parent?.parent;
  const isGrouped = group && nodeAt(group, ["hooks"]) === node.parent;
  return withoutJson(remove(text, isGrouped ? group : node), piece);
}
