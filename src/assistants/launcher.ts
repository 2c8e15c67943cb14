/** How an assistant is started at a terminal. No launcher loosens what the assistant may do without asking. */
import type { Context } from "../system/context.ts";
import type { Transcript } from "./history.ts";

/** What a new session is told. Other users can read a process's arguments, so they only say where the brief is. */
interface Opening {
  /** The brief's folder, which is outside the project, and its path. */
  folder: string;
  path: string;
  /** One line that sends the assistant to the brief. `mention` spells the path as the assistant wants it. */
  prompt(mention?: string): string;
}

export interface Launcher {
  program: string;
  /** The arguments that reopen a session, whose id is a plain word. Undefined if the program cannot open this one. */
  reopen(key: string, transcript: Transcript, context: Context): string[] | undefined;
  /** The arguments that begin a new session. */
  begin(opening: Opening): string[];
}
