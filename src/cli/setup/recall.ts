import { switchRecall } from "../../app/switch-recall.ts";
import { isRecallOn } from "../../assistants/hook-names.ts";
import { allReceipts } from "../../setup/receipts.ts";
import type { Terminal } from "../terminal.ts";
import { rowsOf, showRows } from "./show-plan.ts";

/** Follows a change to one of the settings of `recall`, and says what the user must still do. */
export async function followRecall(terminal: Terminal): Promise<void> {
  const { context } = terminal;
  const edits = await switchRecall(context, () => terminal.runtime(), terminal.findCheckout());
  showRows(terminal, rowsOf(edits), false);
  if (edits.length) terminal.say("An assistant that is running may need a restart to see the changed hooks.");
  if (isRecallOn(context) && !allReceipts(context).some(({ assistants }) => assistants.length))
    terminal.say("No assistant is set up yet. Run `convtrack init`.");
}
