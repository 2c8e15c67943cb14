import { posix } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { behaviourOf } from "./programs.ts";

/** The arguments of each `git commit` in a script, and in the scripts that it gives to other shells. */
export function commitCommands(text: string): string[][] {
  const found: string[][] = [];
  function visit(node: SyntaxNode): void {
    if (node.type === "Command" && node.name) {
      const args = node.args.map((word) => (word.type === "Word" ? word.value : word.text));
      const program = posix.basename(node.name.value);
      const { commits, script } = behaviourOf({ program, args, input: "", textOf: () => undefined });
      if (commits) found.push(args);
      else if (script) found.push(...commitCommands(script));
    }
    forEachChild(node, visit);
  }
  visit(parse(text));
  return found;
}
