/** The names under which a price list may have a model. Each step drops only what cannot change the price. */

/** One spelling for `Claude 4.5 Sonnet`, `claude-sonnet-4.5` and `claude-sonnet-4-5`. */
export const spelled = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[\s._@()-]+/g, "-")
    .replace(/^-|-$/g, "")
    .replace(/\bclaude-(\d(?:-\d)?)-([a-z]{3,})/, "claude-$2-$1");

/** Only these makers' names are known to use such words for a setting, and never for another model. */
const HAS_EFFORTS = /^(claude|gpt|gemini|grok|o\d)-/;
const EFFORT = /-(thinking|none|minimal|low|medium|high|xhigh|extra-high|1m)(?=-|$)/g;

const STEPS: ((name: string) => string)[] = [
  // Options in brackets, as in `claude-opus-5[1m]`.
  (name) => name.replace(/\[(.*)\]$/, (_, options: string) => (/\bfast=true/.test(options) ? "-fast" : "")),
  // A gateway's or provider's path, and Bedrock's region, maker and version.
  (name) => name.replace(/^.*\//, "").replace(/^(?:[a-z-]+-)?(?:anthropic|openai)-(.+?)(?:-v\d+(?::\d+)?)?$/, "$1"),
  (name) => name.replace(/(?:-v\d)?-(20\d{6}|20\d\d-\d\d-\d\d|latest)(?=(-fast)?$)/, ""),
  (name) => (HAS_EFFORTS.test(name) ? name.replace(EFFORT, "").replace(/^(claude-.*)-max\b/, "$1") : name),
  (name) => name.replace(/^gemini-.*-(pro|flash|lite)$/, "$&-preview"),
];

/** The most exact first. A mode has prices of its own, under a name such as `claude-opus-5-fast`. */
export function namesOf(model: string, mode?: string | null): string[] {
  let name = spelled(model);
  const names = [name];
  for (const step of STEPS) {
    name = step(name);
    names.push(name);
  }
  return [...new Set(names)].map((each) => (mode && !each.endsWith(`-${mode}`) ? `${each}-${mode}` : each));
}
