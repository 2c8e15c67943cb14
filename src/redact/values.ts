/** Tells a value that may be a secret from the words, references and examples that stand in its place in code. */

const REFERENCE = /^\$([{(]|[A-Z_][A-Z\d_]*$|[A-Za-z_:]+$|\d$)|^%(\w+%$|\(|s\b)|^[<{[(]|^#\{|\$\{|\{\{/;
const LOCATION = /^(~|\.\.?)\/|^\/([a-z_.-]+|Users|Library)(\/|$)|^[a-z]+:\/\//;
const EXAMPLE =
  /^(your|insert|replace|enter|paste)(?![a-z\d])|^your|[-_ ]here$|x{4}|\*{3}|\.{3}|…|•|redacted|placeholder/i;
const KEYWORD =
  /^(true|false|null|nil|none|undefined|yes|no|on|off|empty|required|optional|default|include|omit|same-origin|inherit|read|write|str|string|number|boolean|object|unknown|never|value|bytes|(big)?u?(int|float)\d+(array)?)$/i;

/** `$TOKEN`, `<your key>`, `****`, a path, `null`, `string`. */
export const isStandIn = (value: string): boolean =>
  !/[\p{L}\d]/u.test(value) ||
  REFERENCE.test(value) ||
  LOCATION.test(value) ||
  EXAMPLE.test(value) ||
  KEYWORD.test(value);

/** Whether a value was generated rather than spelled: `Ed25519PrivateKey` and `user-profile-v2` are mostly words. */
export function looksRandom(value: string): boolean {
  const letters = value.replace(/[^A-Za-z\d]/g, "");
  if (letters.length < 8) return false;
  const mixed = /\d/.test(letters)
    ? /[A-Za-z]/.test(letters)
    : letters.length >= 16 && /[a-z]/.test(letters) && /[A-Z]/.test(letters);
  if (!mixed) return false;
  const longestPart = value.split(/[^A-Za-z\d]/).reduce((most, part) => Math.max(most, part.length), 0);
  if (longestPart >= 16 && /\d\D+\d/.test(letters) && !/([A-Z][a-z]{3,}\d*){2}/.test(value)) return true;
  const outsideWords = value.replace(/[A-Z]?[a-z]{3,}|(?<![A-Za-z\d])[A-Z]{3,}(?![A-Za-z\d])|[^A-Za-z\d]/g, "");
  return outsideWords.length > letters.length * 0.4;
}
