import { fstatSync, statSync } from "node:fs";

/** Pipes, files and /dev/null are told apart without the tty module, which takes as long to load as Bun does to start. */
export function isTerminal(descriptor: number): boolean {
  const stats = fstatSync(descriptor);
  if (!stats.isCharacterDevice() || stats.rdev === statSync("/dev/null", { throwIfNoEntry: false })?.rdev) return false;
  return require("node:tty").isatty(descriptor);
}
