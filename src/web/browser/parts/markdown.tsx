import "./markdown.css";
import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Marked } from "./filter.tsx";

/** The parser's time grows faster than its input, and it recurses into each quotation or list. */
const isTooHard = (text: string): boolean => text.length > 100_000 || /^[>*+\- \t]{200}|[^\n]{10000}/m.test(text);

const elements = (tokens: Token[] = []): ComponentChildren => tokens.map((token) => element(token as MarkedToken));

/** The only tags are these. A link or an image shows its address, and leads nowhere. */
function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "heading":
      return <p class={token.depth < 3 ? "heading major" : "heading"}>{elements(token.tokens)}</p>;
    case "paragraph":
      return <p>{elements(token.tokens)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <token.type>{elements(token.tokens)}</token.type>;
    case "br":
    case "hr":
      return <token.type />;
    case "code":
    case "codespan": {
      const Code = token.type === "code" ? "pre" : "code";
      return (
        <Code>
          <Marked text={token.text} />
        </Code>
      );
    }
    case "list": {
      const items = token.items.map((item) => <li>{elements(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide one scrolls, and the keyboard has to reach it
        <table tabIndex={0}>
          {[token.header, ...token.rows].map((row, index) => {
            const Cell = index ? "td" : "th";
            return (
              <tr>
                {row.map((cell) => (
                  <Cell>{elements(cell.tokens)}</Cell>
                ))}
              </tr>
            );
          })}
        </table>
      );
    case "link":
    case "image":
      return [
        elements(token.tokens),
        !token.href.endsWith(token.text || "\0") && (
          <span class="quiet">
            <Marked text={` (${token.href})`} />
          </span>
        ),
      ];
    case "text":
      return token.tokens ? elements(token.tokens) : <Marked text={token.text} />;
    case "escape":
      return token.text;
    default:
      return <Marked text={token.raw} />;
  }
}

/** A reply or a plan. */
export const Markdown = ({ text }: { text: string }) =>
  useMemo(
    () => (
      <div class="prose">
        {isTooHard(text) ? (
          <pre>
            <Marked text={text} />
          </pre>
        ) : (
          elements(Lexer.lex(text, { gfm: true, breaks: true }))
        )}
      </div>
    ),
    [text],
  );
