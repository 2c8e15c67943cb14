/** Made-up secrets, assembled here so that no scanner takes this file for a leak. */
const ALPHABET = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iLoRuXbDeGhJkMnPqStVwY";

export const random = (length, alphabet = ALPHABET) =>
  alphabet.repeat(Math.ceil(length / alphabet.length)).slice(0, length);
export const hex = (length) => random(length, "9f86d081884c7d65a2feaa0c55ad015b3e");
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64");
const jwt = [{ alg: "HS256" }, { sub: "someone" }].map((part) => encoded(part).replace(/=+$/, "")).join(".");

export const TOKENS = Object.fromEntries(
  [
    ["Anthropic", "sk-ant-", `api03-${random(93)}AA`],
    ["Anthropic OAuth", "sk-ant-", `oat01-${random(30)}_${random(30)}`],
    ["OpenAI project", "sk-proj-", random(48)],
    ["OpenAI", "sk-", random(48)],
    ["xAI", "xai-", random(80)],
    ["GitHub", "ghp_", random(36)],
    ["GitHub, cut short", "ghp_", random(22)],
    ["GitHub fine-grained", "github_pat_", `${random(22)}_${random(59)}`],
    ["GitHub app", "ghs_", `12345_${jwt}.${random(43)}`],
    ["Supabase", "sb_secret_", random(31)],
    ["Supabase access", "sbp_", hex(40)],
    ["Stripe webhook", "whsec_", random(32)],
    ["DigitalOcean", "dop_v1_", hex(64)],
    ["AWS", "AKIA", "Z7Q2M4X6B3N5C7V2"],
    ["Google", "AIza", random(35)],
    ["Google OAuth", "ya29.", random(80)],
    ["PyPI", "pypi-AgE", random(80)],
    ["JWT", jwt, `.${random(43)}`],
    ["npm", "npm_", random(36)],
    ["Slack", "xoxb-", `1234567890-1234567890123-${random(24)}`],
    ["Groq", "gsk_", random(52)],
    ["Hugging Face", "hf_", random(34, "aBcDeFgHiJ")],
    ["Linear", "lin_api_", random(40)],
    ["Notion", "ntn_", `12345678901${random(35)}`],
    ["SendGrid", "SG.", `${random(22)}.${random(43)}`],
    ["Shopify", "shpat_", hex(32)],
    ["Stripe", "sk_live_", random(24)],
    ["GitLab", "glpat-", random(20)],
    ["Grafana", "glsa_", `${random(32)}_${hex(8)}`],
    ["Grafana Cloud", "glc_", `${random(30)}+/${random(30)}==`],
    ["1Password", "ops_", encoded({ secretKey: random(102) })],
    ["Vault", "hvs.", random(95)],
    ["Vercel", "vcp_", random(40)],
    ["Databricks", "dapi", hex(32)],
    ["Docker", "dckr_pat_", random(27)],
    ["Figma", "figd_", random(40)],
    ["Cloudflare", "cfut_", random(40) + hex(8)],
    ["Tailscale", "tskey-", `auth-${random(12)}-${random(32)}`],
  ].map(([name, prefix, rest]) => [name, prefix + rest]),
);

export const armour = (edge, kind = "RSA ") => `-----${edge} ${kind}PRIVATE${" KEY"}-----`;
export const KEY_LINES = [`MIIE${random(60)}`, `${random(30)}+/${random(32)}`, `${random(63)}/`, "Qw3rT9=="];
export const KEY = [armour("BEGIN"), ...KEY_LINES, armour("END")];

/** Seeded makers of keys, by alphabet. Unlike `random`, they also make the keys that happen to resemble words. */
export function generator(seed) {
  let count = 0;
  const from = (alphabet) => (length) =>
    Array.from({ length }, () => alphabet[Bun.hash.xxHash32(`${seed} ${count++}`) % alphabet.length]).join("");
  const [digits, small] = ["0123456789", "abcdefghijklmnopqrstuvwxyz"];
  const letters = small + small.toUpperCase();
  return {
    digits: from(digits),
    hex: from(`${digits}abcdef`),
    lower: from(small + digits),
    upper: from(small.toUpperCase() + digits),
    letters: from(letters),
    base62: from(letters + digits),
    base64: from(`${letters}${digits}+/`),
    base64url: from(`${letters}${digits}-_`),
    printable: from(`${letters}${digits}!@#$%^&*`),
  };
}
