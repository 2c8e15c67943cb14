/** SQLite's tokenizer cuts text only at spaces and punctuation. These functions add the cuts that it cannot see. */

/** Thai, Lao, Myanmar, Khmer, Chinese, Japanese and Korean, whose words run together. */
const UNSPACED =
  /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]|[\ud840-\ud8bf][\udc00-\udfff]/g;

const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

/** Makes each character of an unspaced script a word, so that any run of them can be found as a phrase. */
export const spaced = (text: string): string =>
  /[^\x00-\x7f]/.test(text) ? text.normalize("NFKC").replace(UNSPACED, " $& ") : text;

/** `parseHTTPHeader` becomes `parse HTTP Header`. */
export const unhumped = (word: string): string => word.replace(HUMP, " ");

/** A text as it is indexed: its own words, and then the parts of its identifiers. */
export function indexedText(text: string): string {
  if (!/[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}/.test(text)) return spaced(text);
  const parts = [...new Set(text.match(/[A-Za-z\d]+/g))].map(unhumped).filter((word) => word.includes(" "));
  return `${spaced(text)}\n${parts.join("\n")}`;
}
