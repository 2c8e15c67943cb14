/** What the server and the extension in `editors/` say to each other beyond the standard. It imports nothing. */

/** A command. Its arguments are a document's URI and a line. Here, as in all of LSP, lines count from 0. */
export const OPEN_STORY = "convtrack.openStory";

/** A request, with a `textDocument`, for all its `TitledLines`. */
export const TITLED_LINES = "convtrack/titledLines";

/** A notification that something has been recorded. It is sent to a client that has asked for titled lines. */
export const RECORDED = "convtrack/recorded";

/** A run of an assistant's lines. `end` is its last. */
export interface TitledLines {
  start: number;
  end: number;
  /** One line of plain text. */
  title: string;
}
