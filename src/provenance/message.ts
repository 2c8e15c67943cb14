/** Where a block goes in the file that git hands to its hooks. */

export const BLOCK_TITLE = "── AI Provenance ";

/** A block, and the blank lines after it. Only lines that a block can hold may stand between its rules. */
export const BLOCK =
  /^── AI Provenance ─+[ \r]*\n((?:(?:(?:Session \d| {2}• |Files: |\(\+\d|\d[\d,]* prompt).*)?\r?\n)*)─{20,}[ \r]*(?:\n|$)(?:\r?\n)*/gmu;

export const withoutBlocks = (message: string): string => message.replace(BLOCK, "");

/** Puts what `revise` makes of each block's text in its place. */
export function replaceBlocks(message: string, revise: (text: string) => string): string {
  const revised = message.replace(BLOCK, (match) => {
    const text = revise(match.trimEnd());
    return text && text + match.slice(match.trimEnd().length);
  });
  return revised === message ? message : revised.replace(/\n\n$/, "\n");
}

/** `merge --squash` quotes each commit's message, four spaces in. */
export const withBlocksOutdented = (message: string): string =>
  message.replace(/^ {4}── AI Provenance ─+\n(?: *\n| {4}[^─\n].*\n)* {4}─{20,}$/gm, (block) =>
    block.replace(/^ {4}/gm, ""),
  );

const SCISSORS = /^\S+ -{24} >8 -{24}\r?$/;
const TRAILER = /^[A-Za-z0-9][A-Za-z0-9-]*[ \t]*:/;
/** Conventional Commits has two kinds of footer that are no trailers to git. */
const ISSUE_FOOTER = /^[\w-]+ #\d/;
const BREAKING_FOOTER = /^[\s*]*BREAKING[ -]CHANGES?:/;
const GENERATED_TRAILER = /^(Signed-off-by: |\(cherry picked from commit )/;

/** What begins a comment line. Undefined when no editor opens, for git then keeps every line. */
export type CommentPrefix = string | undefined;

const isComment = (line: string, prefix: CommentPrefix): boolean => prefix !== undefined && line.startsWith(prefix);

/** The lines above the scissors, and the rest, which git cuts off. */
function splitAtScissors(message: string): [string[], string[]] {
  const lines = message.split("\n");
  const cut = lines.findIndex((line) => SCISSORS.test(line));
  return cut < 0 ? [lines, []] : [lines.slice(0, cut), lines.slice(cut)];
}

export const aboveScissors = (message: string): string => splitAtScissors(message)[0].join("\n");

/** The lines that the author wrote. With none, or only those of a template, git aborts the commit. */
export const writtenText = (message: string, prefix: CommentPrefix): string =>
  splitAtScissors(message)[0]
    .filter((line) => line.trim() && !isComment(line, prefix) && !line.startsWith("Signed-off-by: "))
    .map((line) => line.trimEnd())
    .join("\n");

/** With `core.commentChar=auto`, git chooses the character; its own comments end the file. */
export const chosenPrefix = (message: string): string =>
  splitAtScissors(message)[0]
    .findLast((line) => line.trim())
    ?.match(/^[#;@!$%^&|:]/)?.[0] ?? "#";

/** Puts a block in place of any that the message has: after its text, and before its footers and final comments. */
export function withBlock(message: string, block: string, prefix: CommentPrefix): string {
  const [above, below] = splitAtScissors(message);
  const lines = withoutBlocks(`${above.join("\n")}\n`).split("\n");
  const isText = (line: string) => line.trim() !== "" && !isComment(line, prefix);
  const end = lines.findLastIndex(isText) + 1;
  const paragraphAt = (index: number) => lines.findLastIndex((line, at) => at < index && line.trim() === "") + 1;
  const start = paragraphAt(end);
  const hasTrailers = lines.slice(0, start).some(isText) && areTrailers(lines.slice(start, end).filter(isText));
  // A changelog prints all that follows this footer as the account of the change.
  const breaking = paragraphAt(lines.findIndex((line) => BREAKING_FOOTER.test(line)));
  const cut = lines.slice(0, breaking).some(isText) ? breaking : hasTrailers ? start : end;
  const [head, trailers] = [lines.slice(0, cut), lines.slice(cut, end)];
  const paragraphs = [head.join("\n").trimEnd(), block, trailers.join("\n"), lines.slice(end).join("\n").trim()];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n${below.join("\n")}`;
}

/** git's own rule: every line is a trailer (or here a footer), or a quarter are and git wrote one of them. */
function areTrailers(paragraph: string[]): boolean {
  const lines = paragraph.filter((line, index) => index === 0 || !/^\s/.test(line));
  const trailers = lines.filter((line) => [TRAILER, GENERATED_TRAILER, ISSUE_FOOTER].some((kind) => kind.test(line)));
  return (
    trailers.length === lines.length ||
    (trailers.some((line) => GENERATED_TRAILER.test(line)) && trailers.length * 4 >= lines.length)
  );
}
