import { counted, grouped } from "../../text/format.ts";
import { html, type Markup } from "./markup.ts";

const MAX_LINES = 1500;
const MAX_LINE_CHARACTERS = 1000;

export interface Comparison {
  added: number;
  removed: number;
  view: Markup;
}

/** The line, with what it does not share with its counterpart marked. */
function marked(line: string, other: string | undefined): Markup {
  if (line.length > MAX_LINE_CHARACTERS) return html`${line.slice(1, MAX_LINE_CHARACTERS)}…`;
  if (other === undefined) return html`${line.slice(1)}`;
  const [own = [], others = []] = [line, other].map((text) => text.slice(1).match(/\w+|./gsu) ?? []);
  const most = Math.min(own.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === others[head]) head++;
  while (head + tail < most && own.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const [start, middle, end] = [
    own.slice(0, head),
    own.slice(head, own.length - tail),
    own.slice(own.length - tail),
  ].map((part) => part.join(""));
  return middle && `${start}${end}`.trim().length > middle.length / 2
    ? html`${start}<mark>${middle}</mark>${end}`
    : html`${line.slice(1)}`;
}

/** Where added lines follow removed ones, each line's counterpart. */
function counterparts(lines: string[]): Map<number, string | undefined> {
  const pairs = new Map<number, string | undefined>();
  for (const { index, 1: removed = "", 2: added = "" } of lines
    .map((line) => line[0])
    .join("")
    .matchAll(/(-+)(\+*)/g)) {
    for (let at = index; at < index + Math.min(removed.length, added.length); at++) {
      pairs.set(at, lines[at + removed.length]).set(at + removed.length, lines[at]);
    }
  }
  return pairs;
}

/** A coloured diff, with the line numbers of the new text unless that is only a fragment. */
export function compare(before: string, after: string, numbered: boolean): Comparison {
  const rows: Markup[] = [];
  let [added, removed, total] = [0, 0, 0];
  const ended = (text: string) => (text && !text.endsWith("\n") ? `${text}\n` : text);
  for (const hunk of Bun.diff.hunks(ended(before), ended(after), { context: 3, stripTrailingCr: true })) {
    const pairs = counterparts(hunk.lines);
    let next = hunk.newStart;
    if (total > 0 && total < MAX_LINES) rows.push(html`<hr>`);
    for (const [index, line] of hunk.lines.entries()) {
      const sign = line[0];
      const number = numbered && sign !== "-" && next++;
      if (sign === "+") added++;
      if (sign === "-") removed++;
      if (++total > MAX_LINES) continue;
      const text = marked(line, pairs.get(index));
      if (sign === "+") rows.push(html`<ins data-n="${number}">${text}</ins>`);
      else if (sign === "-") rows.push(html`<del>${text}</del>`);
      else rows.push(html`<span data-n="${number}">${text}</span>`);
    }
  }
  const more = total > MAX_LINES && html`<p class="aside">${counted(total - MAX_LINES, "more line")} left out</p>`;
  const view = total
    ? html`<div class="diff${numbered && " numbered"}">${rows}</div>${more}`
    : html`<p class="aside">No line differs here.</p>`;
  return { added, removed, view };
}

export function tally(comparisons: Pick<Comparison, "added" | "removed">[]): Markup {
  const [added = 0, removed = 0] = (["added", "removed"] as const).map((side) =>
    comparisons.reduce((sum, each) => sum + each[side], 0),
  );
  return html`<span class="tally">${added > 0 && html`<ins>+${grouped(added)}</ins>`} ${removed > 0 && html`<del>−${grouped(removed)}</del>`}</span>`;
}
