/** Agent Trace 0.1.0 records, one for each commit. The format has no field for a prompt's words. */
import { version } from "../../../package.json";
import type { Author, Range } from "../notes/note.ts";

const PROVIDERS: [RegExp, string][] = [
  [/^claude/i, "anthropic"],
  [/^(gpt|codex|o\d)/i, "openai"],
  [/^gemini/i, "google"],
];

function modelId({ model }: Author): string | undefined {
  const provider = PROVIDERS.find(([pattern]) => pattern.test(model ?? ""))?.[1];
  return provider && !model?.includes("/") ? `${provider}/${model}` : (model ?? undefined);
}

function conversationOf(ranges: Range[]) {
  const { author } = ranges[0] as Range;
  const url = `convtrack://${encodeURIComponent(author.assistant)}/${encodeURIComponent(author.session)}`;
  return {
    url,
    contributor: { type: "ai", model_id: modelId(author) },
    ranges: ranges.map(({ start, end }) => ({ start_line: start, end_line: end })),
    related: [{ type: "session", url }],
  };
}

export function agentTrace({ id, committedAt, ranges }: { id: string; committedAt: number; ranges: Range[] }) {
  return {
    version: "0.1.0",
    // The same commit always gives the same id, so a consumer can tell a repeated export.
    id: Bun.randomUUIDv5(`convtrack:${id}`, "url"),
    timestamp: new Date(committedAt).toISOString(),
    vcs: { type: "git", revision: id },
    tool: { name: "convtrack", version },
    files: [...Map.groupBy(ranges, (range) => range.path)].map(([path, own]) => ({
      path,
      conversations: [...Map.groupBy(own, ({ author }) => `${author.session} ${author.model}`).values()].map(
        conversationOf,
      ),
    })),
  };
}
