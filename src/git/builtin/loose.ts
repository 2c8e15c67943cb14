import { readFileSync } from "node:fs";
import { orUndefined } from "../../system/failure.ts";
import type { Checkout } from "../checkout.ts";

/** A larger file could unpack to more than we care to hold. */
const MAX_FILE_BYTES = 64 << 10;

/** A small blob that has a file of its own, as all do until git packs them. Undefined for anything else. */
export function readLooseBlob({ commonDir }: Checkout, id: string): Uint8Array | undefined {
  if (!/^[0-9a-f]{40,64}$/.test(id)) return undefined;
  const file = `${commonDir}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  const { size } = Bun.file(file);
  if (size === 0 || size > MAX_FILE_BYTES) return undefined;
  // If it has just been packed, or is damaged, git will find it or say what is wrong.
  const object = orUndefined(() => Bun.inflateSync(readFileSync(file), { windowBits: 15 }));
  // Its header is the type, the size and a NUL, and no other type begins with a b.
  return object?.[0] === 0x62 ? object.subarray(object.indexOf(0) + 1) : undefined;
}
