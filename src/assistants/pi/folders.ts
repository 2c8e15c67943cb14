import { join } from "node:path";
import type { Context } from "../../system/context.ts";

/** Pi expands a `~` in its variables itself. */
const expanded = (path: string | undefined, home: string) => path?.replace(/^~(?=$|[\\/])/, () => home);

export const agentFolder = ({ env, home }: Context): string =>
  expanded(env.PI_CODING_AGENT_DIR, home) || join(home, ".pi", "agent");

export const sessionFolders = (context: Context): string[] =>
  [join(agentFolder(context), "sessions"), expanded(context.env.PI_CODING_AGENT_SESSION_DIR, context.home)].flatMap(
    (folder) => folder || [],
  );
