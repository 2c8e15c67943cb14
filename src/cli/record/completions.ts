import { type Command, misuse } from "../command.ts";

type Entry = Command & { name: string };

/** Each long option without its dashes, and what it does. */
const optionsOf = ({ options = {} }: Command) =>
  Object.entries(options).map(([flags, about]) => ({ flag: flags.match(/--([\w-]+)/)?.[1], about }));

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const flagsOf = (entry: Entry): string => [...optionsOf(entry).map(({ flag }) => `--${flag}`), "--help"].join(" ");

const SCRIPTS: Record<string, (entries: Entry[]) => string> = {
  bash: (entries) => `_convtrack() {
  local word=\${COMP_WORDS[COMP_CWORD]} choices=
  if [ "$COMP_CWORD" -eq 1 ]; then
    choices='${entries.map(({ name }) => name).join(" ")}'
  elif [[ $word == -* ]]; then
    case \${COMP_WORDS[1]} in
${entries.map((entry) => `      ${entry.name}) choices='${flagsOf(entry)}' ;;`).join("\n")}
    esac
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _convtrack convtrack`,

  zsh: (entries) => `#compdef convtrack
_convtrack() {
  local -a commands=(
${entries.map(({ name, summary }) => `    ${quoted(`${name}:${summary}`)}`).join("\n")}
  )
  if (( CURRENT == 2 )); then
    _describe command commands
  elif [[ $PREFIX == -* ]]; then
    case $words[2] in
${entries.map((entry) => `      ${entry.name}) compadd -- ${flagsOf(entry)} ;;`).join("\n")}
    esac
  else
    _files
  fi
}
compdef _convtrack convtrack`,

  fish: (entries) =>
    entries
      .flatMap(({ name, ...command }) => [
        `complete -c convtrack -f -n __fish_use_subcommand -a ${name} -d ${quoted(command.summary)}`,
        ...optionsOf(command).map(
          ({ flag, about }) =>
            `complete -c convtrack -n '__fish_seen_subcommand_from ${name}' -l ${flag} -d ${quoted(about)}`,
        ),
      ])
      .join("\n"),
};

export const command: Command = {
  usage: "<shell>",
  summary: "Print a completion script for bash, zsh or fish",
  examples: {
    "completions bash >> ~/.bashrc": "Complete commands and options in bash",
    "completions zsh >> ~/.zshrc": "In zsh, after `compinit`",
    "completions fish > ~/.config/fish/completions/convtrack.fish": "In fish",
  },
  async run(terminal, { args: [shell = ""] }, allCommands) {
    const script = Object.hasOwn(SCRIPTS, shell) ? SCRIPTS[shell] : undefined;
    if (!script) throw misuse(`There are no completions for ${shell}`, "Name bash, zsh or fish.");
    terminal.print(script((await allCommands()).flatMap((group) => group.commands)));
  },
};
