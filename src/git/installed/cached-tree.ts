/** Reads the end of git's index, where it keeps the tree that the entries make. gitformat-index(5) has the layout. */
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";

/** Room for some 25,000 folders. */
const TAIL_BYTES = 1 << 20;

/** The extension's name and size, then the root: no name, its counts of entries (-1 if outdated) and of folders. */
const ROOT = /^TREE.{4}\0\d+ \d+\n/s;
const LONGEST_ROOT = 40;
const HASH_BYTES = [20, 32];

/** The id of the tree that an index holds, if git has written it since the last change, as it does to make a commit. */
export function cachedTree(indexFile: string): string | undefined {
  const tail = existsSync(indexFile) ? readTail(indexFile) : Buffer.alloc(0);
  for (let at = tail.lastIndexOf("TREE"); at > 0; at = tail.lastIndexOf("TREE", at - 1)) {
    const root = tail.toString("latin1", at, at + LONGEST_ROOT).match(ROOT)?.[0];
    const hashBytes = root && checksumLength(tail, at);
    if (hashBytes) return tail.toString("hex", at + root.length, at + root.length + hashBytes);
  }
  return undefined;
}

function readTail(path: string): Buffer {
  using cleanup = new DisposableStack();
  const descriptor = cleanup.adopt(openSync(path, "r"), closeSync);
  const { size } = fstatSync(descriptor);
  const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
  return tail.subarray(0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
}

/** Extensions follow one another up to the checksum. Undefined if what is there is only part of a path. */
function checksumLength(tail: Buffer, extension: number): number | undefined {
  let at = extension;
  while (tail.length - at > Math.max(...HASH_BYTES)) at += 8 + tail.readUInt32BE(at + 4);
  return HASH_BYTES.find((length) => length === tail.length - at);
}
