/** A report as one HTML file that needs nothing else, and may load nothing else. */

import { basename } from "node:path/posix";
import { LEVELS } from "../../impact/classify.ts";
import type { Change } from "../../model/change.ts";
import { counted, grouped, localTime } from "../../text/format.ts";
import { excerpt } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import type { Report, ReportCommit, Turn } from "../report.ts";
import script from "./browser.js" with { type: "text" };
import { NO_PROMPT, turnView } from "./conversation.ts";
import { type Comparison, compare, tally } from "./diff.ts";
import { html, Markup, withCode } from "./markup.ts";
import baseStyle from "./styles/base.css" with { type: "text" };
import changesStyle from "./styles/changes.css" with { type: "text" };
import conversationStyle from "./styles/conversation.css" with { type: "text" };
import frameStyle from "./styles/frame.css" with { type: "text" };
import screensStyle from "./styles/screens.css" with { type: "text" };

const style = [baseStyle, frameStyle, changesStyle, conversationStyle, screensStyle].join("");

const MAX_FILE_LINKS = 6;
/** Past this many, links to prompts show only their numbers. */
const MAX_WORDED_LINKS = 2;

const hashOf = (text: string): string => `'sha256-${Bun.CryptoHasher.hash("sha256", text, "base64")}'`;

const POLICY = `default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}; base-uri 'none'; form-action 'none'`;

const percent = (part: number, whole: number): string => `${whole ? Math.round((100 * part) / whole) : 0}%`;

function wordsOf({ prompt = NO_PROMPT, intent }: Turn): string {
  if (!intent || intent.source === "prompt") return prompt;
  return intent.source === "request" ? intent.title : `Assistant: ${intent.title}`;
}

type Links = (turns: Turn[]) => Markup;

export function renderPage(report: Report): string {
  const { title, facts, caveats, changes, turns, commits } = report;
  const numbers = new Map(turns.map((turn, index) => [turn, index + 1]));
  const links: Links = (linked) => {
    const inOrder = linked.toSorted((a, b) => (numbers.get(a) ?? 0) - (numbers.get(b) ?? 0));
    const link = (turn: Turn) => {
      const [number, words] = [numbers.get(turn), excerpt(wordsOf(turn), 70)];
      const label = linked.length <= MAX_WORDED_LINKS && html`<span>${words}</span>`;
      return html`<a href="#turn-${number}" title="${words}"><b class="number">${number}</b>${label}</a>`;
    };
    return html`${linked.length > 0 && html`<p class="links">${inOrder.map(link)}</p>`}`;
  };
  const touched = Map.groupBy(
    turns.flatMap((turn) => [...turn.paths].map((path) => ({ path, turn }))),
    ({ path }) => path,
  );
  const turnsOf = ({ path, from }: Change) => [
    ...new Set([from, path].flatMap((each) => touched.get(each ?? "") ?? []).map(({ turn }) => turn)),
  ];
  const places = new Map(changes.map(({ path }, index) => [path, index]));
  const filesOf = ({ paths }: Turn) => {
    const own = [...paths].filter((path) => places.has(path));
    const shown = own
      .slice(0, MAX_FILE_LINKS)
      .map((path) => html`<a href="#change-${places.get(path)}" title="${path}">${basename(path)}</a>`);
    return own.length > shown.length ? [...shown, html`<span>and ${own.length - shown.length} more</span>`] : shown;
  };
  const comparisons = changes.map(({ before, after, partial }) => compare(before ?? "", after ?? "", !partial));
  const changeViews = changes.map((change, index) =>
    changeView(change, index, comparisons[index] as Comparison, links(turnsOf(change))),
  );

  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} · convtrack</title>
      <style>${new Markup(style)}</style>
    </head>
    <body>
      <header class="bar">
        <a class="brand" href="#top">convtrack</a><span class="name">${commits ? report.name : `session ${shortId(report.name)}`}</span>
        <output id="matches" aria-live="polite"></output>
        <label class="filter"><input id="filter" type="search" placeholder="Filter" aria-label="Filter" autocomplete="off"><kbd>/</kbd></label>
        <button id="theme" type="button" aria-label="Switch between light and dark"></button>
      </header>
      <div class="layout">
        <main id="top">
          <h1>${title}</h1>
          <p class="facts">${facts.map((fact) => html`<span>${fact}</span>`)}</p>
          ${figures(report, comparisons)}
          ${caveats.map((caveat) => html`<p class="caveat">${withCode(caveat)}</p>`)}
          ${section("changes", "Changes by impact", changeViews, "No file changed.", true)}
          ${
            commits &&
            section(
              "commits",
              "Commits",
              commits.map((commit) => commitView(commit, links)),
              "The range has no commits.",
              true,
            )
          }
          ${section(
            "conversation",
            "Conversation",
            turns.map((turn, index) => turnView(turn, index + 1, filesOf(turn))),
            "No prompt is on record.",
            false,
          )}
        </main>
        ${contents(report)}
      </div>
      <script type="module">${new Markup(script)}</script>
    </body>
    </html>`.source;
}

function section(id: string, title: string, items: Markup[], empty: string, framed: boolean): Markup {
  const body =
    items.length === 0 ? html`<p class="quiet">${empty}</p>` : framed ? html`<div class="card">${items}</div>` : items;
  return html`<section id="${id}"><h2>${title}</h2>${body}</section>`;
}

function contents({ changes, commits, turns }: Report): Markup {
  const heading = (id: string, title: string, count: number) =>
    html`<a class="part" href="#${id}">${title}<span>${grouped(count)}</span></a>`;
  // The keyboard steps through turns with j and k, so these links would only be in its way.
  const entry = (turn: Turn, index: number) =>
    html`<a class="entry" href="#turn-${index + 1}" tabindex="-1"><b>${index + 1}</b><span>${excerpt(wordsOf(turn), 80)}</span></a>`;
  return html`
    <nav aria-label="Contents">
      ${heading("changes", "Changes", changes.length)}${commits && heading("commits", "Commits", commits.length)}
      ${heading("conversation", "Conversation", turns.length)}${turns.map(entry)}
      <p class="keys"><kbd>j</kbd> <kbd>k</kbd> next and previous turn</p>
    </nav>`;
}

function figures({ changes, turns, commits }: Report, comparisons: Comparison[]): Markup {
  const figure = (label: string, value: Markup | string) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`;
  const levels = LEVELS.flatMap((level) => {
    const count = changes.filter((change) => change.level === level).length;
    return count ? html`<span class="tag ${level}">${grouped(count)} ${level}</span>` : [];
  });
  const known = commits?.flatMap(({ lines }) => lines ?? []) ?? [];
  const sum = (key: "added" | "ai") => known.reduce((total, lines) => total + lines[key], 0);
  const calls = turns.reduce((total, { steps }) => total + steps.filter(({ type }) => type === "call").length, 0);
  return html`
    <dl class="figures card">
      ${figure("Prompts", grouped(turns.filter(({ prompt }) => prompt !== undefined).length))}
      ${commits ? figure("AI share", sum("added") ? html`${percent(sum("ai"), sum("added"))}<small>of ${counted(sum("added"), "added line")}</small>` : known.length < commits.length ? "not recorded" : "–") : figure("Tool calls", grouped(calls))}
      ${figure("Lines", comparisons.some(({ added, removed }) => added + removed > 0) ? tally(comparisons) : "0")}
      ${figure("Files", html`${grouped(changes.length)}${levels}`)}
    </dl>`;
}

function changeView(change: Change, index: number, comparison: Comparison, prompts: Markup): Markup {
  const { path, level, reasons, before, after, opaque, partial } = change;
  const name = basename(path);
  const state = before === null ? "new" : after === null && "deleted";
  return html`
    <div class="change" id="change-${index}">
      <details>
        <summary class="row">
          <span class="tag level ${level}">${level}</span>
          <code class="path"><span class="quiet">${path.slice(0, -name.length)}</span>${name}</code>
          ${state && html`<span class="tag">${state}</span>`}${tally([comparison])}
        </summary>
        ${partial && !opaque && html`<p class="aside">Only the edited parts of this file are known.</p>`}
        ${opaque ? html`<p class="aside">This file is binary or too large to compare.</p>` : comparison.view}
      </details>
      <div class="why"><p class="reasons">${reasons.map((reason) => html`<span>${withCode(reason)}</span>`)}</p>${prompts}</div>
    </div>`;
}

function commitView({ id, subject, author, at, lines, coAuthors, turns }: ReportCommit, links: Links): Markup {
  const share =
    lines && lines.added > 0
      ? html`<meter value="${lines.ai}" max="${lines.added}" aria-label="AI share"></meter><span>${grouped(lines.ai)} of ${counted(lines.added, "line")} by AI</span>`
      : html`<span>${lines ? "no lines added" : "not recorded"}</span>`;
  return html`
    <div class="commit">
      <div class="row"><code class="quiet" title="${id}">${id.slice(0, 7)}</code><strong>${subject}</strong><span class="share">${share}</span></div>
      <div class="why"><p class="reasons"><span>${author}</span>${!lines?.ai && coAuthors.map((name) => html`<span>co-authored by ${name}</span>`)}<time>${localTime(at)}</time></p>${links(turns)}</div>
    </div>`;
}
