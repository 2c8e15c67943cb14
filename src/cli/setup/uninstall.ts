import { readReceipt, USER } from "../../setup/receipts.ts";
import { uninstallEverywhere, uninstallRepository } from "../../setup/uninstall.ts";
import type { Command } from "../command.ts";
import { rowsOf, showRows } from "./show-plan.ts";

export const command: Command = {
  summary: "Undo `init`",
  about: "Puts every file that `init` changed back as it was. What has been recorded stays, unless you add --purge.",
  options: {
    "--global": "Remove convtrack from your own settings and from every repository",
    "--purge": "Also delete what has been recorded there",
    "--dry-run": "Show what would change, and change nothing",
  },
  examples: {
    uninstall: "Stop recording in this repository",
    "uninstall --global --purge": "Leave no trace but the binary",
  },
  async run(terminal, input) {
    const { context } = terminal;
    const options = { purge: input.flag("purge"), dryRun: input.flag("dry-run") };
    const checkout = input.flag("global") ? undefined : terminal.checkout();
    const { edits, talk } = checkout
      ? uninstallRepository(context, checkout.commonDir, options, checkout)
      : uninstallEverywhere(context, options, terminal.findCheckout());
    const rows = rowsOf(edits);
    for (const path of talk) rows.push({ owner: "", path, verb: "deleted", purpose: "" });
    showRows(terminal, rows, options.dryRun);
    if (options.dryRun) return terminal.print("Nothing was changed.");
    const where = checkout ? "this repository" : "your settings and every repository";
    terminal.print(rows.length ? `Removed convtrack from ${where}.` : `There was nothing to remove from ${where}.`);
    if (checkout && readReceipt(context, USER)) {
      terminal.print("`init --global` still records here. `convtrack config set enabled false` stops that.");
    }
  },
};
