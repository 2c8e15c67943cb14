import awaited from "./schema/awaited.sql" with { type: "text" };
import branches from "./schema/branches.sql" with { type: "text" };
import core from "./schema/core.sql" with { type: "text" };
import evidence from "./schema/evidence.sql" with { type: "text" };
import figures from "./schema/figures.sql" with { type: "text" };
import history from "./schema/history.sql" with { type: "text" };
import ingest from "./schema/ingest.sql" with { type: "text" };
import intents from "./schema/intents.sql" with { type: "text" };
import lines from "./schema/lines.sql" with { type: "text" };
import moves from "./schema/moves.sql" with { type: "text" };
import outdated from "./schema/outdated.sql" with { type: "text" };
import queue from "./schema/queue.sql" with { type: "text" };
import recall from "./schema/recall.sql" with { type: "text" };
import search from "./schema/search.sql" with { type: "text" };
import subagents from "./schema/subagents.sql" with { type: "text" };
import survival from "./schema/survival.sql" with { type: "text" };
import talk from "./schema/talk.sql" with { type: "text" };
import titles from "./schema/titles.sql" with { type: "text" };

/** Step N takes a store from version N to N + 1. A released step never changes: add the next one. */
export const MIGRATIONS: string[] = [
  [core, history, lines, talk, ingest].join("\n"),
  moves,
  [evidence, intents, search, branches, queue, outdated, figures, awaited, subagents, survival, recall, titles].join(
    "\n",
  ),
];
