import { Failure } from "../system/failure.ts";
import type { Terminal } from "./terminal.ts";

export interface Command {
  /** The arguments after the name, such as `<file> [range]` or `[...paths]`. */
  usage?: string;
  /** One line for the list of commands. */
  summary: string;
  /** Paragraphs for the command's own help. */
  about?: string;
  /** What each does, keyed as in `--last <n>` or `-o, --output <file>`. */
  options?: Record<string, string>;
  /** What each does, keyed by the command line after `convtrack`. */
  examples: Record<string, string>;
  /** Returns the exit status, or nothing for 0. Throw a `Failure` to stop with a message. */
  run(terminal: Terminal, input: Input, allCommands: () => Promise<LoadedGroup[]>): Promise<Status> | Status;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
type Status = number | void;

interface LoadedGroup {
  title: string;
  commands: (Command & { name: string })[];
}

/** A parsed command line. Options are named as they are typed, without the dashes. */
export interface Input {
  args: string[];
  /** What followed `--`. */
  rest: string[];
  /** Whether a switch such as `dry-run` or `no-redact` was given. */
  flag(name: string): boolean;
  text(name: string): string | undefined;
}

export const misuse = (message: string, hint?: string): Failure => new Failure(message, { hint, misuse: true });

export function integerOption(input: Input, name: string, least = 1): number | undefined {
  const text = input.text(name);
  if (text === undefined) return undefined;
  if (/^-?\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw misuse(`--${name} takes a whole number${Number.isFinite(least) ? `, ${least} or more` : ""}, not "${text}"`);
}

export function choiceOption<const Choice extends string>(
  input: Input,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const text = input.text(name);
  const choice = choices.find((each) => each === text?.toLowerCase());
  if (text === undefined || choice) return choice;
  throw misuse(`--${name} takes one of ${choices.join(", ")}, not "${text}"`);
}
