/** Has a plain `git fetch` or `git pull` bring the team's notes. */

import { join } from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { notesRefspec, remoteNotesRef } from "../git/installed/notes.ts";
import { isRefName } from "../git/names.ts";
import { readText } from "../system/files.ts";
import { type Piece, remoteSections } from "./pieces.ts";

/** Other remotes tend to be other people's forks, whose notes should not join the team's unasked. */
const TEAM_REMOTES = ["origin", "upstream"];

const configOf = ({ commonDir }: Checkout): string => join(commonDir, "config");

const refspecPiece = (checkout: Checkout, remote: string): Piece => ({
  type: "refspec",
  path: configOf(checkout),
  remote,
  refspec: notesRefspec(remote),
  owner: "git",
  purpose: "fetches your team's notes",
});

export function refspecPieces(checkout: Checkout): Piece[] {
  const sections = remoteSections(readText(configOf(checkout)) ?? "");
  const only = new Set(sections.map(({ remote }) => remote)).size === 1;
  const fitting = sections.filter(
    ({ remote, text }) =>
      (only || TEAM_REMOTES.includes(remote)) &&
      isRefName(remoteNotesRef(remote)) &&
      // With no refspec git fetches HEAD, and would stop doing so. A partial clone would fetch the notes without their text.
      /^\s*fetch\s*=(?!.*refs\/notes\/convtrack\*)/im.test(text) &&
      !/^\s*promisor\s*=\s*true/im.test(text),
  );
  return [...new Set(fitting.map(({ remote }) => remote))].map((remote) => refspecPiece(checkout, remote));
}

/** Those that the config holds, even under a remote that has been renamed since. */
export const presentRefspecs = (checkout: Checkout): Piece[] =>
  [...(readText(configOf(checkout)) ?? "").matchAll(/:refs\/notes\/remotes\/(\S+)\/convtrack\*/g)].map(
    ([, remote = ""]) => refspecPiece(checkout, remote),
  );
