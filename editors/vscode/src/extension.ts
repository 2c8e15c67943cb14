import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { OPEN_STORY, RECORDED, TITLED_LINES, type TitledLines } from "../../../src/lsp/protocol.ts";
import { Marks, settings } from "./marks.ts";
import { findProgram } from "./program.ts";

let client: LanguageClient | undefined;
/** Starts and stops take turns. */
let latest = Promise.resolve();

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("convtrack", { log: true });
  const marks = new Marks(titledLines);
  const restart = () => {
    latest = latest.then(stop).then(() => start(marks, log).catch(complain));
    return latest;
  };
  subscriptions.push(
    log,
    marks,
    vscode.commands.registerCommand("convtrack.why", why),
    vscode.commands.registerCommand("convtrack.restart", restart),
    vscode.commands.registerCommand("convtrack.toggleGutter", () =>
      settings().update("gutter", !settings().get("gutter"), vscode.ConfigurationTarget.Global),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("convtrack.path")) restart();
      else if (change.affectsConfiguration("convtrack")) marks.refresh();
    }),
  );
  restart();
}

export const deactivate = (): Promise<void> => latest.then(stop);

async function start(marks: Marks, outputChannel: vscode.LogOutputChannel): Promise<void> {
  const { program, path } = findProgram({
    // Its scope is `machine`, so a workspace's settings cannot give it.
    setting: settings().get("path", ""),
    path: process.env.PATH ?? "",
    home: homedir(),
    folders: vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
  });
  const args = ["lsp", ...(vscode.workspace.isTrusted ? [] : ["--recorded-only"])];
  const server = { command: program, args, options: { cwd: homedir(), env: { ...process.env, PATH: path } } };
  client = new LanguageClient("convtrack", server, { documentSelector: [{ scheme: "file" }], outputChannel });
  client.onNotification(RECORDED, () => {
    if (vscode.window.state.focused) marks.refresh();
  });
  await client.start();
  marks.refresh();
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // It throws if the server never started, or has had to be killed.
  await old?.dispose().catch(() => {});
}

function complain({ message }: Error): void {
  vscode.window.showWarningMessage(message, "Open Settings").then((choice) => {
    if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "convtrack.path");
  });
}

async function titledLines(document: vscode.TextDocument): Promise<TitledLines[]> {
  if (!client?.isRunning()) return [];
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  return client.sendRequest<TitledLines[]>(TITLED_LINES, { textDocument }).catch(() => []);
}

async function why(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  if (!client?.isRunning()) await vscode.commands.executeCommand("convtrack.restart");
  const uri = client?.code2ProtocolConverter.asUri(editor.document.uri);
  if (uri) await vscode.commands.executeCommand(OPEN_STORY, uri, editor.selection.active.line);
}
