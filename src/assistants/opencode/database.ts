import type { HistorySource } from "../history.ts";

export const opencodeDatabase: HistorySource = { list: () => [], open: () => undefined };
