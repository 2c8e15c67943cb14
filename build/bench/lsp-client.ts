/** A client of `convtrack lsp` that does next to no work of its own. */
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createProtocolConnection, type Hover } from "vscode-languageserver-protocol/node";
import type { Context } from "../../src/system/context.ts";

export async function connectEditor({ self, cwd, env }: Context, flags: string[] = [], contentFormat = ["markdown"]) {
  const child = spawn(self[0] ?? "", ["lsp", ...flags], { cwd, env });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  const connection = createProtocolConnection(child.stdout, child.stdin);
  connection.listen();
  const capabilities = { textDocument: { hover: { contentFormat } } };
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities });
  let version = 0;
  return {
    child,
    exited,
    connection,
    open(file: string) {
      const textDocument = { uri: pathToFileURL(file).href };
      const opened = { ...textDocument, version, languageId: "", text: readFileSync(file, "utf8") };
      connection.sendNotification("textDocument/didOpen", { textDocument: opened });
      return {
        textDocument,
        type: (text: string) =>
          connection.sendNotification("textDocument/didChange", {
            textDocument: { ...textDocument, version: ++version },
            contentChanges: [{ text }],
          }),
        /** `line` counts from 1. */
        async hover(line: number) {
          const position = { line: line - 1, character: 0 };
          const hover = await connection.sendRequest<Hover | null>("textDocument/hover", { textDocument, position });
          return hover && (hover.contents as { value: string }).value;
        },
      };
    },
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await exited;
    },
  };
}
