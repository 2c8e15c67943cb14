import type { HistorySource } from "../history.ts";

export const cursorDatabase: HistorySource = { list: () => [], open: () => undefined };
