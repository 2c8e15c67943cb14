import { basename } from "node:path";
import { matcherOf, termsOf } from "../../search/query.ts";
import { search } from "../../search/search.ts";
import { printable } from "../../text/inert.ts";
import { shortId } from "../../text/short-id.ts";
import { type Command, integerOption } from "../command.ts";
import { SCOPE_OPTIONS, scopeOf, widerScopeHint } from "./scope.ts";

export const command: Command = {
  usage: "<...words>",
  summary: "Find past prompts by their words, their replies or the files they changed",
  about:
    "A turn must have every word, in any form: `retries` finds `retry`, and `parseConfig` finds `parse_config_file`. " +
    'Words in "double quotes" must stand side by side. Put `--` before a word that begins with a dash.',
  options: { ...SCOPE_OPTIONS, "--limit <n>": "The most results to show (default: 10)", "--json": "Print JSON" },
  examples: {
    "search retry backoff": "Search this repository's sessions",
    "search --all --assistant codex --since 2w migration": "Search everything that Codex did in the last two weeks",
  },
  async run(terminal, input) {
    const scope = scopeOf(terminal, input);
    const query = input.args.join(" ");
    const found = search(await terminal.runtime(), { ...scope, query, limit: integerOption(input, "limit") });
    if (input.flag("json")) return terminal.json(found);
    if (found.results.length === 0) return terminal.say(`Nothing matches. ${widerScopeHint(scope)}`);

    const { bold, dim, yellow } = terminal.colors;
    const matcher = matcherOf(termsOf(query));
    const marked = (text: string) => text.replace(matcher, (hit) => bold(hit));
    const entries = found.results.map(({ session_id, prompt_number, matched, prompt, snippet, ...result }) => {
      const facts = [result.timestamp, result.assistant, scope.checkout ? "" : basename(result.cwd)].join("  ").trim();
      return [
        `${yellow(shortId(session_id))} prompt ${prompt_number}  ${dim(printable(facts))}`,
        `  ${marked(matched === "prompt" ? snippet : prompt)}`,
        ...(matched === "prompt" ? [] : [`  ${dim(`${matched}:`)} ${marked(snippet)}`]),
      ].join("\n");
    });
    terminal.print(entries.join("\n\n"));
  },
};
