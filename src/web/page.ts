/** The one HTML page, which holds its own script and style. `ui` serves it empty, and `report` writes it with its data. */
import bundle from "./index.html";
import type { Saved } from "./requests.ts";

/** Text that would end, or derail, the element that it stands in. */
const inline = (source: string): string => source.replace(/<(?=\/script|\/style|!--)/gi, "\\x3c");

const bundled = (loader: string): Promise<string> =>
  Bun.file(bundle.files?.find((file) => file.loader === loader)?.path ?? "").text();

const hashOf = (text: string): string => `'sha256-${Bun.CryptoHasher.hash("sha256", text, "base64")}'`;

export async function renderPage(saved?: Saved): Promise<{ html: string; policy: string }> {
  const [script, style] = [inline(await bundled("js")), await bundled("css")];
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    ...(saved ? [] : ["connect-src 'self'"]),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
  const data = saved && JSON.stringify(saved).replaceAll("<", "\\u003c");
  const html = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="referrer" content="no-referrer">',
    `<title>${Bun.escapeHTML(saved?.title ?? "convtrack")}</title><style>${style}</style></head><body>`,
    data ? `<script type="application/json" id="saved">${data}</script>` : "",
    `<script type="module">${script}</script></body></html>\n`,
  ].join("");
  return { html, policy };
}
