import { statSync } from "node:fs";
import { version } from "../../package.json";
import type { Context } from "./context.ts";

/** Differs from one build of convtrack to the next, so that what one has derived and kept is not taken for the other's. */
export const buildStamp = ({ self }: Context): string =>
  [version, ...self.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs)].join(" ");
