/**
 * Adds to and takes from someone else's JSON without touching another byte of it. jsonc-parser's own `modify`
 * reformats the lines around an edit, which could not be undone.
 */
import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";

export function parseObject(text: string, comments = true): Node {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: comments, disallowComments: !comments };
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, options);
  const [error] = errors;
  if (error) {
    const before = text.slice(0, error.offset);
    const isTrailingComma = /[}\]]/.test(text.charAt(error.offset)) && before.trimEnd().endsWith(",");
    const code = printParseErrorCode(error.error);
    const extra = isTrailingComma ? "a trailing comma" : code === "InvalidCommentToken" && "a comment";
    const fault = extra
      ? `${extra}, which its assistant does not accept`
      : code.replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new Error(
      `invalid JSON on line ${(isTrailingComma ? before.trimEnd() : before).split("\n").length} (${fault})`,
    );
  }
  if (root?.type !== "object") throw new Error("it does not hold a JSON object");
  return root;
}

/** Of two keys with one name the last counts, as it does for the file's owner. */
export const nodeAt = (start: Node | undefined, keys: string[]): Node | undefined =>
  keys.reduce(
    (node, key) =>
      node?.children?.findLast((each) => each.type === "property" && each.children?.[0]?.value === key)?.children?.[1],
    start,
  );

/** Sets a key that is not there yet, or with `inList` appends to the list at that key, making what leads to it. */
export function insert(text: string, keys: string[], value: unknown, inList = false): string {
  let container = parseObject(text);
  for (const [depth, key] of keys.entries()) {
    const next = nodeAt(container, [key]);
    if (!next) {
      const nested = keys.slice(depth + 1).reduceRight((inner, name) => ({ [name]: inner }), inList ? [value] : value);
      return append(text, container, nested, key);
    }
    const wanted = inList && depth === keys.length - 1 ? "array" : "object";
    if (next.type !== wanted) throw new Error(`"${keys.slice(0, depth + 1).join(".")}" must be an ${wanted}`);
    container = next;
  }
  return append(text, container, value);
}

const endOf = (node: Node): number => node.offset + node.length;

/** The offset of the comma that follows a member, if one does. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function append(text: string, container: Node, value: unknown, key?: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const margin = text.slice(text.lastIndexOf("\n", container.offset) + 1).match(/^[ \t]*/)?.[0] ?? "";
  const json = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const member = json.replaceAll("\n", newline + margin + step);
  const close = endOf(container) - 1;
  // After any comment on the last member, so that the comment stays beside it.
  const at = text.slice(0, close).trimEnd().length;
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, at) + member + newline + margin + text.slice(close);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

/** Takes a value out, with each object or list that held nothing else. */
export function remove(text: string, value: Node): string {
  let member = value;
  for (let above = value.parent; above?.parent; above = above.parent) {
    if (above.type !== "property" && above.children?.length !== 1) break;
    member = above;
  }
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const following = commaAfter(text, member);
  const preceding = following === undefined && previous ? commaAfter(text, previous) : undefined;
  const head = text.slice(0, member.offset);
  const tail =
    following === undefined
      ? text.slice(endOf(member))
      : text.slice(endOf(member), following) + text.slice(following + 1);
  // The line break before the member may be all that ends a comment.
  const endsComment = /\/\/[^"]*$/.test(head.slice(head.trimEnd().lastIndexOf("\n") + 1)) && !/^\r?\n/.test(tail);
  const kept = endsComment ? head : head.trimEnd();
  return (preceding === undefined ? kept : kept.slice(0, preceding) + kept.slice(preceding + 1)) + tail;
}
