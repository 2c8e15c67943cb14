/** The assistant whose hooks, and not only its commands, run in its sandbox. */
import { join } from "node:path";
import type { Context } from "../system/context.ts";
import { cacheFolder, sandboxedChats } from "./gemini/sandbox.ts";

/** `folder` is where its hooks can leave their events, and `transcripts` holds those that the events may name. */
export const sandboxedHooks = (context: Context) =>
  context.platform === "darwin"
    ? { assistant: "gemini", folder: join(cacheFolder(context), "convtrack"), transcripts: sandboxedChats(context) }
    : undefined;
