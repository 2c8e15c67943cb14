/** Lines up rows of cells, two spaces apart. Colour and wide characters are allowed for. */
export function columns(rows: string[][], { indent = "", alignRight = [] as number[] } = {}): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, Bun.stringWidth(cell));
  }
  const align = (cell: string, index: number) => {
    const padding = " ".repeat((widths[index] ?? 0) - Bun.stringWidth(cell));
    return alignRight.includes(index) ? padding + cell : cell + padding;
  };
  return rows.map((row) => (indent + row.map(align).join("  ")).trimEnd()).join("\n");
}

/** A terminal would widen a tab by an amount that depends on where it stands. */
const withoutTabs = (text: string): string => text.replaceAll("\t", "    ");

/** Whether no line is wider than `width`. Here and below, an undefined width sets no limit. */
export const fits = (text: string, width: number | undefined): boolean =>
  width === undefined || text.split("\n").every((line) => Bun.stringWidth(line) <= width);

/** Cuts a line to a width. */
export function clip(line: string, width: number | undefined): string {
  if (width === undefined) return line;
  const whole = withoutTabs(line);
  const cut = Bun.sliceAnsi(whole, 0, width, "...");
  // A wide character that begins in the last column is kept whole.
  return fits(cut, width) ? cut : Bun.sliceAnsi(whole, 0, width - 1, "...");
}

/** Breaks the lines that are too wide, between words where it can. What is carried over keeps its line's indent. */
export function wrapLines(text: string, width: number | undefined): string {
  if (width === undefined) return text;
  return withoutTabs(text).replace(/^( *)(.+)$/gm, (line, spaces: string, words: string) => {
    if (fits(line, width)) return line;
    const indent = spaces.slice(0, width / 2);
    return Bun.wrapAnsi(words, width - indent.length, { hard: true }).replace(/^/gm, indent);
  });
}

export const indented = (text: string, indent: string, width: number | undefined): string =>
  wrapLines(text.replace(/^(?=.)/gm, indent), width);
