import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Transcript } from "../../assistants/history.ts";
import { isTerminal } from "../../system/tty.ts";
import { counted, grouped } from "../../text/format.ts";
import { printable } from "../../text/inert.ts";
import { spooledBytes } from "../../transcript/bytes.ts";
import { chunker, DEFAULT_CHUNK_TOKENS, LEAST_CHUNK_TOKENS } from "../../transcript/chunks.ts";
import { transcriptRedactor } from "../../transcript/extract.ts";
import { transcriptFrom } from "../../transcript/open.ts";
import { chunkWriter, defaultOutput, type OutputFile, tempFolder } from "../../transcript/output.ts";
import { MAX_LINE_BYTES } from "../../transcript/records.ts";
import { jsonRenderer } from "../../transcript/render-json.ts";
import { xmlRenderer } from "../../transcript/render-xml.ts";
import { namesFile, resolveTranscript, UnknownSession } from "../../transcript/resolve.ts";
import { Selected, type Selection } from "../../transcript/select.ts";
import { type Command, type Input, integerOption, misuse } from "../command.ts";
import type { Terminal } from "../terminal.ts";

/** The summary names this many files, and then only the last. */
const FILES_TO_NAME = 100;

const PARTS = ["user", "assistant", "tools", "subagents", "rewound"] satisfies (keyof Selection)[];

export const command: Command = {
  usage: "[file-or-session]",
  summary: "Extract a conversation from any assistant's transcript",
  about:
    "Reads a transcript file, `-` for stdin, or the session whose id begins with the argument. With no argument it " +
    "reads the session that is running the command, or else this repository's latest. A session's id alone gives its " +
    "prompts and replies, and once its transcript is gone, what was recorded of it is read.\n\n" +
    "The output goes to `<temp dir>/<session id>.txt` or, when it is long, to numbered chunks beside that. One chunk " +
    "is also printed; of several, only the paths are, unless stdout is a terminal or `--json` is given.",
  options: {
    "--user": "Include what the person typed",
    "--assistant": "Include the assistant's replies and thinking",
    "--tools": "Include tool calls with their results",
    "--subagents": "Add the work of subagents",
    "--rewound": "Add the turns that were taken back",
    "--last <n>": "Keep only the last n items",
    "--json": "Write JSON Lines, with nothing cut, instead of XML",
    "-o, --output <file>": "Write to this file and print nothing; - streams everything to stdout",
    "--chunk-tokens <n>": `The most tokens in one chunk (default: ${DEFAULT_CHUNK_TOKENS})`,
    "--no-redact": "Show secrets",
  },
  examples: {
    "read --user --assistant": "What was discussed in the current session",
    "read --tools --last 50": "The last 50 calls and their results",
    "read 3f2a --user --json --output -": "One session's prompts, for a script",
  },

  async run(terminal, input) {
    const { context } = terminal;
    const selection = selectionOf(terminal, input);
    const chunkTokens = integerOption(input, "chunk-tokens", LEAST_CHUNK_TOKENS) ?? DEFAULT_CHUNK_TOKENS;
    const output = input.text("output");
    if (output === "") throw misuse("--output needs a file, or - for stdout");
    const json = input.flag("json");

    const transcript = await transcriptNamed(terminal, input.args[0]);
    const redact = input.flag("no-redact") ? String : transcriptRedactor(context, terminal.config(), transcript);
    const render = json ? jsonRenderer(redact) : xmlRenderer(transcript, redact);
    const selected = new Selected(context, transcript, selection);

    if (output === "-") {
      for await (const entries of selected) terminal.write(entries.map(render).join(""));
      return warn(terminal, selected);
    }

    const path = resolve(context.cwd, output ?? defaultOutput(context, transcript.sessionKey));
    const write = chunkWriter(path, transcript.path);
    const files: OutputFile[] = [];
    const chunks = chunker(chunkTokens, (chunk) => files.push(write(chunk)));
    let items = 0;
    for await (const entries of selected) {
      for (const entry of entries) chunks.push(render(entry));
      items += entries.length;
    }
    chunks.end();

    if (output === undefined) show(terminal, files, json);
    warn(terminal, selected);
    terminal.say(summary(transcript, items, files));
  },
};

function selectionOf({ context }: Terminal, input: Input): Selection {
  const parts = Object.fromEntries(PARTS.map((name) => [name, input.flag(name)]));
  if (!parts.user && !parts.assistant && !parts.tools) {
    const [name = "-"] = input.args;
    if (name === "-" || namesFile(context, name))
      throw misuse(
        "Say what to read: --user, --assistant, --tools, or several",
        "For example: `convtrack read --user`.",
      );
    Object.assign(parts, { user: true, assistant: true });
  }
  return { ...parts, last: Math.max(0, integerOption(input, "last", -Infinity) ?? 0) };
}

async function transcriptNamed(terminal: Terminal, name: string | undefined): Promise<Transcript> {
  const { context } = terminal;
  if (name === "-" && isTerminal(0)) throw misuse("`-` reads a transcript from stdin, which is a terminal");
  const pipe =
    name === "-" ? Bun.stdin : name && isPipe(resolve(context.cwd, name)) && Bun.file(resolve(context.cwd, name));
  if (pipe) return transcriptFrom(await spooledBytes(pipe, tempFolder(context)), "stdin");
  try {
    return await resolveTranscript(context, name);
  } catch (error) {
    if (!(error instanceof UnknownSession)) throw error;
    // Hooks may have reported a transcript that lies outside the usual folders.
    const { findConversation } = await import("../../conversation/session-transcript.ts");
    const runtime = await terminal.runtime();
    const { session, transcript } = await findConversation(runtime, name ?? "");
    if (transcript) return transcript;
    if (!session) throw error;
    const { STORED_NOTICE, storedTranscript } = await import("../../conversation/stored-transcript.ts");
    terminal.say(STORED_NOTICE);
    return storedTranscript(runtime.store, session);
  }
}

const isPipe = (path: string): boolean => existsSync(path) && (statSync(path).isFIFO() || statSync(path).isSocket());

function show(terminal: Terminal, files: OutputFile[], json: boolean): void {
  const paths = files.map(({ path }) => path);
  if (terminal.interactive && paths.length)
    terminal.page(Buffer.concat(paths.map((path) => readFileSync(path))).toString());
  else if (json || paths.length <= 1) for (const path of paths) terminal.write(readFileSync(path));
  else terminal.print(paths.join("\n"));
}

function warn(terminal: Terminal, { readings, leftOut }: Selected): void {
  for (const { path, reading } of readings) {
    const { badLines, firstBadLine, longLines } = reading.damage;
    const place = reading.partial ? `near the end of ${path}` : `in ${path}`;
    const first = reading.partial ? "" : ` (${badLines > 1 ? "the first is " : ""}line ${firstBadLine})`;
    if (badLines) terminal.say(printable(`warning: skipped ${counted(badLines, "bad line")} ${place}${first}`));
    const limit = `longer than ${MAX_LINE_BYTES >> 20} MB`;
    if (longLines) terminal.say(printable(`warning: skipped ${counted(longLines, "line")} ${limit} ${place}`));
  }
  if (leftOut.rewound) terminal.say("Turns that were taken back are left out; --rewound adds them.");
  if (leftOut.subagents) terminal.say("The work of subagents is left out; --subagents adds it.");
}

function summary({ assistant, sessionKey }: Transcript, items: number, files: OutputFile[]): string {
  const session = `${assistant} session ${printable(sessionKey.slice(0, 128))}`;
  if (items === 0) return `No items of that kind in ${session}; no file was written.`;
  const tokens = files.reduce((sum, file) => sum + file.tokens, 0);
  const lines = files.map((file) => `  ${file.path} (${counted(file.tokens, "token")})`);
  if (lines.length > FILES_TO_NAME + 2) lines.splice(FILES_TO_NAME, lines.length - FILES_TO_NAME - 1, "  ...");
  const amount = `about ${grouped(tokens)} tokens in ${counted(files.length, "chunk")}`;
  return [`Extracted ${counted(items, "item")} from ${session}: ${amount}`, ...lines].join("\n");
}
