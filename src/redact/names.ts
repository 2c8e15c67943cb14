/** What a name says of its value. People make up a password, so it may be any word; a token is issued. */
export type NameKind = "password" | "token" | "maybe";

const PASSWORD =
  /pass(word|wd|phrase|code)$|[-_.](pass|pwd?|psk)$|^(pwd|psk|masterauth)$|(store|key|require|db|bind|root|admin)(pass|pwd?)$/i;
const TOKEN =
  /(secret|token|credentials?|_auth|secret_key_base|(api|access|secret|private|auth|signing|encryption|master|license|account|subscription|role|client|app)[-_.]?key)$/i;
const MAYBE = /(key|^auth|pass|pwd?|_salt|^sig|amz-signature)$/i;
const HARMLESS =
  /(page|next|continuation|sync|cancel\w*|cache|sort|primary|foreign|partition|pub|public|publishable|idempotency|storage|gpg)[-_.]?(key|token)$/i;

/** Every name that has a kind ends in one of these. */
// biome-ignore format: a list of words
export const NAME_ENDINGS = [
  "pass", "password", "passwd", "passphrase", "passcode", "pw", "pwd", "psk", "secret", "secret_key_base", "token", "key",
  "credential", "credentials", "auth", "salt", "sig", "amz-signature",
];

export function kindOf(name: string): NameKind | undefined {
  if (PASSWORD.test(name)) return "password";
  const kind = TOKEN.test(name) ? "token" : MAYBE.test(name) ? "maybe" : undefined;
  return kind && !HARMLESS.test(name) ? kind : undefined;
}
