import type { Edit } from "../../model/call.ts";
import { counted, localTime } from "../../text/format.ts";
import { excerpt } from "../../text/inert.ts";
import type { Step, Turn } from "../report.ts";
import { type Comparison, compare, tally } from "./diff.ts";
import { html, type Markup, markdown } from "./markup.ts";

/** More calls in a row than this are folded together. */
const LONGEST_OPEN_RUN = 5;
const LONGEST_OPEN_PROMPT = 1500;

type CallStep = Extract<Step, { type: "call" }>;

export const NO_PROMPT = "Before the first prompt";

function editView({ type, path, from, before, after }: Edit, named: boolean): Comparison {
  const { view, ...counts } = compare(before ?? "", after ?? "", type === "write");
  const note = from
    ? `Moved ${from} to ${path}`
    : type === "delete"
      ? `Deleted ${path}`
      : (named || after === undefined) && path;
  return { ...counts, view: html`${note && html`<p class="aside">${note}</p>`}${(before || after) && view}` };
}

function call({ tool, kind, target = "", failed, edits, input = "", output, subagent }: CallStep): Markup {
  const comparisons = edits.map((edit) => editView(edit, edit.path !== target));
  const brief = excerpt(target || input, 160);
  const heading = html`
    <span class="tool ${kind}">${excerpt(tool, 60)}</span><code class="target">${brief}</code>
    ${subagent && html`<span class="tag">subagent</span>`}${failed && html`<span class="tag high">failed</span>`}
    ${edits.length > 0 && tally(comparisons)}`;
  const texts = [brief !== target && target, input, output].flatMap((text) => (text ? html`<pre>${text}</pre>` : []));
  if (texts.length + edits.length === 0) return html`<div class="step fold"><div class="row">${heading}</div></div>`;
  return html`<details class="step fold"><summary class="row">${heading}</summary>${comparisons.map(({ view }) => view)}${texts}</details>`;
}

function folded(step: Step): Markup {
  if (step.type === "call") return call(step);
  return html`
    <details class="step fold">
      <summary class="row">
        <span class="tool">${step.type === "thinking" ? "Thinking" : "Subagent"}</span><span class="target quiet">${excerpt(step.text, 160)}</span>
      </summary>
      <div class="prose">${markdown(step.text)}</div>
    </details>`;
}

function run(steps: Step[]): Markup {
  if (steps.length <= LONGEST_OPEN_RUN) return html`<div class="run card">${steps.map(folded)}</div>`;
  const calls = steps.filter((step) => step.type === "call");
  const tools = [...Map.groupBy(calls, ({ tool }) => tool)].map(([tool, own]) => `${tool} ×${own.length}`).join(", ");
  const failures = calls.filter(({ failed }) => failed).length;
  return html`
    <details class="run card">
      <summary class="row">
        <span class="tool">${counted(steps.length, "step")}</span><span class="target quiet">${excerpt(tools, 160)}</span>
        ${failures > 0 && html`<span class="tag high">${failures} failed</span>`}
      </summary>
      ${steps.map(folded)}
    </details>`;
}

/** Replies stand in the open, with what was done between them folded. */
function work(steps: Step[]): Markup[] {
  const parts: Markup[] = [];
  let pending: Step[] = [];
  for (const step of [...steps, undefined]) {
    if (step && (step.type !== "reply" || step.subagent)) {
      pending.push(step);
      continue;
    }
    if (pending.length > 0) parts.push(run(pending));
    pending = [];
    if (step?.type === "reply") parts.push(html`<div class="step prose">${markdown(step.text)}</div>`);
  }
  return parts;
}

/** `files` are links to the changes that it made. */
export function turnView(
  { prompt, at, session, excerpted, rewound, steps }: Turn,
  number: number,
  files: Markup[],
): Markup {
  const isLong = (prompt?.length ?? 0) > LONGEST_OPEN_PROMPT;
  const text = html`<div class="prompt">${prompt ?? html`<span class="quiet">${NO_PROMPT}</span>`}</div>`;
  return html`
    <article class="turn" id="turn-${number}" tabindex="-1">
      <header>
        <h3><a class="number" href="#turn-${number}" aria-label="Turn ${number}">${number}</a></h3>
        <div class="asked">
          ${isLong ? html`<details class="long"><summary>${excerpt(prompt ?? "", 300)} <span class="more">Show all</span></summary>${text}</details>` : text}
          <p class="about">
            ${at !== undefined && html`<time>${localTime(at)}</time>`}${session && html`<span>session ${session}</span>`}
            ${excerpted && html`<span class="tag">excerpt</span>`}${rewound && html`<span class="tag mid">taken back</span>`}${files}
          </p>
        </div>
      </header>
      ${work(steps)}
    </article>`;
}
