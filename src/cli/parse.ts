import { cac } from "cac";
import { messageOf } from "../system/failure.ts";
import { type Command, type Input, misuse } from "./command.ts";

/** cac turns whatever looks like a number into one, which ruins ids such as `012e4567`. No argument can hold a NUL. */
const SHIELD = "\0";

const camelCase = (name: string): string => name.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
const unshield = (value: unknown): string => String(value).replace(SHIELD, "");

function shield(argument: string): string {
  if (!/^--?[a-z][\w-]*(=|$)/i.test(argument)) return SHIELD + argument;
  // cac knows that a switch takes no value only under its camel-cased name.
  return argument.replace(/^(--(?:no-)?)([\w-]+)(=?)/, (_, dashes: string, name: string, equals: string) =>
    [dashes, camelCase(name), equals && `=${SHIELD}`].join(""),
  );
}

/** Reads `-L10,40`, `-n3` and `-3` as git does. Among words to search for, `-3` is one of them. */
function detachNumbers({ options = {}, usage = "" }: Command, words: string[]): string[] {
  const takesValue = (flag = "") =>
    Object.keys(options).some((key) => key.split(/,? /).slice(0, -1).includes(flag) && key.endsWith(">"));
  return words.flatMap((word, index) => {
    const [, letter, value] = word.match(/^-([a-z]?)([\d,][\d,+]*)$/i) ?? [];
    if (!value || takesValue(words[index - 1]) || (!letter && usage.startsWith("<..."))) return word;
    const flag = `-${letter || "n"}`;
    return takesValue(flag) ? [flag, value] : word;
  });
}

export function parseInput(name: string, command: Command, argv: string[]): Input {
  const split = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const rest = argv.slice(split + 1);
  // Unless a command runs another, `--` only says that what follows is no option.
  const takesRest = command.usage?.includes("[-- ") ?? false;
  const parser = cac("convtrack");
  const declared = parser.command(`${name} ${command.usage?.replace(/\[-- .*/, "") ?? ""}`).action(() => {});
  for (const flags of Object.keys(command.options ?? {})) declared.option(flags, "");
  const words = [
    ...detachNumbers(command, argv.slice(0, split)).map(shield),
    ...(takesRest ? [] : rest.map((word) => SHIELD + word)),
  ];
  try {
    const { args, options } = parser.parse(["", "", name, ...words]);
    return {
      args: args.map(unshield),
      rest: takesRest ? rest : [],
      flag: (flag) =>
        flag.startsWith("no-") ? options[camelCase(flag.slice(3))] === false : Boolean(options[camelCase(flag)]),
      text(option) {
        const value: unknown = [options[camelCase(option)]].flat().at(-1);
        return value === undefined ? undefined : unshield(value);
      },
    };
  } catch (error) {
    const message = messageOf(error)
      .replaceAll(SHIELD, "")
      .replace(/--\w+/g, (flag) => flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
    throw misuse(
      message.charAt(0).toUpperCase() + message.slice(1),
      `\`convtrack ${name} --help\` shows how to use it.`,
    );
  }
}
