import { readSync } from "node:fs";
import { Failure } from "../../system/failure.ts";
import { isTerminal } from "../../system/tty.ts";
import type { Terminal } from "../terminal.ts";

export const canAsk = (): boolean => isTerminal(0) && isTerminal(2);

/** Reads one line from the person at the terminal. The end of input calls the command off. */
export function ask(terminal: Terminal, question: string): string {
  terminal.say(question);
  const line = Buffer.alloc(4096);
  const length = readSync(0, line);
  if (length === 0) throw new Failure("Cancelled");
  return line.toString("utf8", 0, length).trim();
}
