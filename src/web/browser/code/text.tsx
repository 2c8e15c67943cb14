/** A file's text, in blocks. All of it is in the page, for the browser's search, but only a block that comes near is coloured. */
import { useMemo, useRef } from "preact/hooks";
import { grouped } from "../../../text/format.ts";
import { highlight, type Token, Tokens } from "../parts/highlight.tsx";

export const LINE_HEIGHT = matchMedia("(pointer: coarse)").matches ? 26 : 22;

export const BLOCK_LINES = 40;

const LONGEST_LINE = 2000;

/** Every line must take one row, whatever it holds. */
function asOneRow(line: string): string {
  const rest = line.length - LONGEST_LINE;
  const kept = rest > 0 ? `${line.slice(0, LONGEST_LINE)} … and ${grouped(rest)} more characters` : line;
  return kept.replace(/[\u2028\u2029]/g, " ");
}

/** At least as many as the line takes. */
const columnsOf = (line: string): number => line.replaceAll("\t", "    ").replace(/[\u1100-\uffff]/g, "  ").length;

/** `from` and `to` are the blocks that are on the screen or beside it. */
export function Text({ path, lines, from, to }: { path: string; lines: string[]; from: number; to: number }) {
  const rows = useMemo(() => lines.map(asOneRow), [lines]);
  const columns = useMemo(() => rows.reduce((most, row) => Math.max(most, columnsOf(row)), 0), [rows]);
  const tokens = useMemo(() => highlight(path, rows), [rows]);
  const coloured = useRef(new Set<number>()).current;
  // Preact passes over an element that it is given again, so a block is drawn at most twice.
  const blocks = useMemo(() => {
    coloured.clear();
    return Array.from({ length: Math.ceil(rows.length / BLOCK_LINES) }, (_, index) => block(index));
  }, [rows]);

  function block(index: number, all?: Token[][]) {
    const first = index * BLOCK_LINES;
    const own = rows.slice(first, first + BLOCK_LINES);
    const numbers = own.map((_, offset) => first + offset + 1).join("\n");
    return (
      <pre key={index} data-numbers={numbers} style={{ height: `${own.length * LINE_HEIGHT}px` }}>
        {all ? (
          <Tokens tokens={all.slice(first, first + own.length).flatMap((row) => [...row, { text: "\n" }])} />
        ) : (
          `${own.join("\n")}\n`
        )}
      </pre>
    );
  }

  for (let index = Math.max(0, from); index <= to && index < blocks.length; index++) {
    if (!coloured.has(index)) blocks[index] = block(index, tokens);
    coloured.add(index);
  }
  return (
    <div class="code-text" style={{ "--columns": columns }}>
      {blocks}
    </div>
  );
}
