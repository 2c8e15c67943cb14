import { printable } from "../../text/inert.ts";

/** HTML that we wrote. Any other string is text, and is escaped on its way into a page. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | Content[];

const escapeText = (text: string): string => Bun.escapeHTML(printable(text));

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  return content === false || content === undefined ? "" : escapeText(String(content));
}

const templates = new WeakMap<TemplateStringsArray, string[]>();

/** A template whose values are escaped. Its own line breaks and indentation are dropped. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = templates.getOrInsertComputed(template, () => template.map((part) => part.replace(/\n\s*/g, "")));
  return new Markup(parts.reduce((source, part, index) => source + sourceOf(values[index - 1]) + part));
}

const tag = (name: string) => (children: string) => `<${name}>${children}</${name}>`;
const withAddress = (label: string, address: string) => {
  const shown = escapeText(address);
  return label === shown ? label : `${label} <span class="quiet">(${shown})</span>`;
};

/** The parser hands all text to `text`, so the only tags are these. A link or an image shows its address, and leads nowhere. */
const ELEMENTS: Bun.markdown.RenderCallbacks = {
  text: escapeText,
  heading: tag("h4"),
  paragraph: tag("p"),
  blockquote: tag("blockquote"),
  code: tag("pre"),
  codespan: tag("code"),
  strong: tag("strong"),
  emphasis: tag("em"),
  strikethrough: tag("del"),
  hr: () => "<hr>",
  list: (children, { ordered, start }) =>
    ordered ? `<ol start="${Number(start ?? 1)}">${children}</ol>` : `<ul>${children}</ul>`,
  listItem: (children, { checked }) => `<li>${checked === undefined ? "" : checked ? "☑ " : "☐ "}${children}</li>`,
  table: (children) => `<div class="scroll"><table>${children}</table></div>`,
  tr: tag("tr"),
  th: tag("th"),
  td: tag("td"),
  link: (children, { href }) => withAddress(children, href),
  image: (children, { src }) => withAddress(children, src),
};

export const markdown = (text: string): Markup =>
  new Markup(Bun.markdown.render(text, ELEMENTS, { noHtmlBlocks: true, noHtmlSpans: true }));

/** A sentence of ours, in which backticks mark names. */
export const withCode = (sentence: string): Markup =>
  html`${sentence.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;
