/** The title at the end of the current line, and the marks in the gutter. */
import * as vscode from "vscode";
import type { TitledLines } from "../../../src/lsp/protocol.ts";

/** The server is asked once typing or moving has paused for this long. */
const PAUSE_MS = 250;

const BAR = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect x="7" width="3" height="16" fill="#a371f7"/></svg>`;

export class Marks implements vscode.Disposable {
  readonly #title = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), fontStyle: "italic", margin: "0 0 0 3em" },
  });
  readonly #bar = vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(BAR)}`),
    gutterIconSize: "cover",
  });
  readonly #known = new WeakMap<vscode.TextDocument, { version: number; runs: TitledLines[] }>();
  readonly #listeners: vscode.Disposable[];
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly ask: (document: vscode.TextDocument) => Promise<TitledLines[]>) {
    // Output panels are editors too, and following those would answer each line of our own log with a request.
    const follow = ({ uri }: vscode.TextDocument) => uri.scheme === "file" && this.refresh();
    this.#listeners = [
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor.document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document)),
      vscode.workspace.onDidSaveTextDocument(follow),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
    ];
  }

  /** Draws what is known at once, and what the server says soon after. */
  refresh(): void {
    this.#draw();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#load(), PAUSE_MS);
  }

  async #load(): Promise<void> {
    const editors = settings().get("gutter") ? vscode.window.visibleTextEditors : [vscode.window.activeTextEditor];
    for (const document of new Set(editors.map((editor) => editor?.document))) {
      if (document?.uri.scheme !== "file") continue;
      const { version } = document;
      const runs = await this.ask(document);
      if (version === document.version) this.#known.set(document, { version, runs });
    }
    this.#draw();
  }

  #draw(): void {
    const [showsTitle, showsBars] = [settings().get("currentLine"), settings().get("gutter")];
    for (const editor of vscode.window.visibleTextEditors) {
      const { document, selection } = editor;
      const known = this.#known.get(document);
      const runs = known?.version === document.version ? known.runs : undefined;
      const { line } = selection.active;
      const isActive = editor === vscode.window.activeTextEditor;
      const title = isActive && runs?.find(({ start, end }) => start <= line && line <= end)?.title;
      if (isActive) vscode.commands.executeCommand("setContext", "convtrack.onAssistantsLine", !!title);

      const { end } = document.lineAt(line).range;
      const after = { contentText: title || "" };
      const titles = showsTitle && title ? [{ range: new vscode.Range(end, end), renderOptions: { after } }] : [];
      editor.setDecorations(this.#title, titles);
      // While an edit waits for its answer, the editor moves the old bars along with the text.
      const bars = showsBars ? runs?.map(({ start, end }) => new vscode.Range(start, 0, end, 0)) : [];
      if (bars) editor.setDecorations(this.#bar, bars);
    }
  }

  dispose(): void {
    clearTimeout(this.#timer);
    for (const each of [this.#title, this.#bar, ...this.#listeners]) each.dispose();
  }
}

export const settings = () => vscode.workspace.getConfiguration("convtrack");
