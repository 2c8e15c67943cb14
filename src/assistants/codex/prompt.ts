/** The editor extensions put the open files before this. */
const REQUEST_HEADING = /^# (?:Context from my IDE|Files mentioned by)[\s\S]*?\n## My request for Codex:/;

/** The person's words, whether a hook or a rollout gives them. */
export const typedText = (raw: string): string => raw.trim().replace(REQUEST_HEADING, "").trim();
