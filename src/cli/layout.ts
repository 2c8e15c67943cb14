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
