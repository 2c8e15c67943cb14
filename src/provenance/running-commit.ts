/** A sandbox may hide git's command line, but the assistant whose sandbox it is has written it in its transcript. */

import type { Item } from "../model/item.ts";
import { commitCommands } from "../shell/commit-commands.ts";
import type { Context } from "../system/context.ts";
import { modifiedAt, subagentTranscripts } from "../transcript/find.ts";
import { resolveTranscript } from "../transcript/resolve.ts";

/** Of a session and its subagents, those that wrote last; and of each, the calls that may be running side by side. */
const MAX_TRANSCRIPTS = 3;
const MAX_CALLS = 5;

const GIVES_MESSAGE = /^(-[aeinopqsv]*[mF]|--mes|--file)/;
const TAKES_MESSAGE_ELSEWHERE = /^(-[aeinopqsv]*F|--file)|[$`]/;

const isShellCall = (item: Item): boolean => item.type === "call" && item.call.kind === "shell";

async function runningScripts(context: Context): Promise<string[]> {
  const own = await resolveTranscript(context);
  const timeOf = ({ path }: { path: string }) => modifiedAt(context, path) ?? 0;
  const transcripts = [own, ...(await subagentTranscripts(context, own))].sort((a, b) => timeOf(b) - timeOf(a));
  const scripts: string[] = [];
  for (const transcript of transcripts.slice(0, MAX_TRANSCRIPTS)) {
    for await (const items of transcript.read({ wordsOnly: true, last: { count: MAX_CALLS, matches: isShellCall } }))
      for (const item of items.filter(isShellCall))
        if (item.type === "call" && item.output === undefined) scripts.push(item.call.target ?? "");
  }
  return scripts;
}

/**
 * The arguments of the commands that may be making this commit. `subject` is given if the command supplied the message.
 * A script must then spell it out, since a program that it runs may commit too.
 */
export async function runningCommits(context: Context, subject: string | undefined): Promise<string[][]> {
  return (await runningScripts(context)).flatMap((script) => {
    const givesMessage = (args: string[]) => args.some((word) => GIVES_MESSAGE.test(word));
    const commands = commitCommands(script).filter((args) => givesMessage(args) === (subject !== undefined));
    if (subject === undefined) return commands;
    const spelling = commands.filter((args) => args.some((word) => word.includes(subject)));
    if (spelling.length || !script.includes(subject)) return spelling;
    return commands.filter((args) => args.some((word) => TAKES_MESSAGE_ELSEWHERE.test(word)));
  });
}
