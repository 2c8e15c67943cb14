/** What one tool call did to one file. */
export interface Edit {
  /** `replace` swaps a fragment, `write` gives the whole new file, and `move` only renames. */
  type: "replace" | "write" | "delete" | "move";
  /** As the assistant gave it: absolute, or relative to its working directory. */
  path: string;
  /** The text that was there: empty for a new file, absent when the assistant did not say. */
  before?: string;
  after?: string;
  /** The path before a move. */
  from?: string;
}

/** A tool call, in terms that are the same for every assistant. */
export interface Call {
  /** The assistant's own name for the tool. */
  tool: string;
  kind: "edit" | "shell" | "read" | "other";
  /** The command of a shell call, or the path of an edit or a read. */
  target?: string;
  failed: boolean;
  /** Empty when the call failed. */
  edits: Edit[];
}

/** What a shell command spells out of the text that it writes. */
export interface Spelling {
  text: string;
  /** `text` holds a script or a format, so that lines are put together from its words and need not stand in it. */
  computed: boolean;
  /** The files that it may bring other lines from. */
  reads: string[];
}

/** One way in which a shell command, by its own text, changes files. */
export interface ShellWrite extends Spelling {
  /** `maybe` is for a path that a script mentions, or one that is not known. `generate` is a package manager's work. */
  how: "overwrite" | "append" | "edit" | "remove" | "generate" | "maybe";
  /** Files or folders as typed, with any `cd` put before them. `*` stands for a part that is not known. */
  paths: string[];
}
