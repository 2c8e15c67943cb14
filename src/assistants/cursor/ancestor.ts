import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Context } from "../../system/context.ts";
import { foldersIn } from "../folders.ts";
import { chatOf, lookUp, rootOf } from "./chats.ts";

/** Each has a project's JSONL transcripts. */
export const transcriptFolders = ({ home }: Context): string[] =>
  foldersIn(join(home, ".cursor", "projects")).map((project) => join(project, "agent-transcripts"));

/** The editor files a subagent in its database. The CLI only writes its transcript under its parent's. */
export function ancestorOf(context: Context, key: string): string | undefined {
  const filed = lookUp(context, (query) => {
    const chat = chatOf(query, key);
    return chat && rootOf(query, key, chat);
  });
  if (filed) return filed;
  const parent = transcriptFolders(context)
    .flatMap(foldersIn)
    .find((session) => existsSync(join(session, "subagents", `${key}.jsonl`)));
  return parent && basename(parent);
}
