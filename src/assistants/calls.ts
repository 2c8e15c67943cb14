/** Builds the calls and edits that every assistant's tools reduce to. */
import type { Call, Edit } from "../model/call.ts";
import { argumentsOf, type Fields, fields, text, texts, word } from "./fields.ts";
import { parsePatch } from "./patch.ts";

/** Reduces one of an assistant's tool calls, from a hook or a transcript. */
export type ToCall = (tool: string, input: unknown, result: unknown, failed: boolean) => Call;

interface Tools {
  shell: string[];
  read?: string;
  /** Undefined for a tool that edits no file. */
  edits(tool: string, input: Fields, result: Fields): Edit[] | undefined;
}

/** Assistants differ in their edits, but give a command or a file to read in much the same way. */
export function toolReader({ shell, read, edits }: Tools): ToCall {
  return (tool, rawInput, result, failed) => {
    const input = argumentsOf(rawInput);
    if (shell.includes(tool)) return shellCall(tool, input.command ?? input.cmd, failed);
    if (tool === read)
      return readCall(tool, input.file_path ?? input.filePath ?? input.absolute_path ?? input.path, failed);
    const made = edits(tool, input, fields(result));
    return made ? editCall(tool, made, failed) : otherCall(tool, failed);
  };
}

export const otherCall = (tool: string, failed: boolean): Call => ({ tool, kind: "other", failed, edits: [] });

export const readCall = (tool: string, path: unknown, failed: boolean): Call => ({
  ...otherCall(tool, failed),
  kind: "read",
  target: word(path),
});

/** A patch that is fed to `apply_patch` through the shell is an edit too. */
export function shellCall(tool: string, command: unknown, failed: boolean): Call {
  const target = Array.isArray(command) ? commandLine(texts(command)) : text(command);
  const patched = !failed && target !== undefined && /^\s*apply_?patch\s/.test(target);
  return { tool, kind: "shell", target, failed, edits: patched ? parsePatch(target) : [] };
}

function commandLine(words: string[]): string {
  const [program = "", flag = "", script] = words;
  if (words.length === 3 && /sh$/.test(program) && /^-l?c$/.test(flag)) return script ?? "";
  return words.join(program === "apply_patch" ? "\n" : " ");
}

export function editCall(tool: string, edits: Edit[], failed: boolean): Call {
  const named = edits.filter((edit) => edit.path);
  return { tool, kind: "edit", target: named[0]?.path, failed, edits: failed ? [] : named };
}

export const patchCall = (tool: string, patch: unknown, failed: boolean): Call =>
  editCall(tool, parsePatch(text(patch) ?? ""), failed);

/** The file changed, but its text is unknown, or not all the assistant's. */
export const touchEdit = (path: unknown): Edit => ({ type: "replace", path: text(path) ?? "" });

export const writeEdit = (path: unknown, content: unknown, original?: unknown): Edit => ({
  type: "write",
  path: text(path) ?? "",
  before: text(original),
  after: text(content),
});

export interface Replacement {
  before: unknown;
  after: unknown;
  all?: unknown;
}

/** Replacements in one file. Given the file's original text, they come out as whole lines with their context. */
export function replaceEdits(file: unknown, replacements: Replacement[], original?: unknown): Edit[] {
  const path = text(file) ?? "";
  const fragments = replacements.map(
    ({ before, after }): Edit => ({ type: "replace", path, before: text(before), after: text(after) }),
  );
  if (typeof original !== "string") return fragments;
  const [only, second] = replacements;
  // Redaction needs to see where a private key begins, so such a file stays whole.
  if (only?.before && !only.all && !second && !original.includes("PRIVATE KEY")) {
    const edit = inContext(path, only, original);
    return edit ? [edit] : fragments;
  }
  let result = original;
  for (const { before, after, all } of replacements) {
    if (typeof before !== "string" || typeof after !== "string" || !result.includes(before)) return fragments;
    result = all && before ? result.replaceAll(before, () => after) : result.replace(before, () => after);
  }
  return [writeEdit(path, result, original)];
}

function inContext(path: string, { before, after }: Replacement, original: string): Edit | undefined {
  if (typeof before !== "string" || typeof after !== "string") return undefined;
  const found = original.indexOf(before);
  if (found < 0) return undefined;
  const head = original.slice(linesBack(original, found), found);
  const tail = original.slice(found + before.length, linesOn(original, found + before.length));
  return { type: "replace", path, before: head + before + tail, after: head + after + tail };
}

const CONTEXT_LINES = 3;

function linesBack(content: string, offset: number): number {
  let newline = offset;
  for (let count = 0; count <= CONTEXT_LINES; count++)
    newline = newline > 0 ? content.lastIndexOf("\n", newline - 1) : -1;
  return newline + 1;
}

function linesOn(content: string, offset: number): number {
  let end = offset;
  for (let count = 0; count <= CONTEXT_LINES; count++) end = content.indexOf("\n", end) + 1 || content.length;
  return end;
}
