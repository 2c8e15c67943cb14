/**
 * A set of ids that keeps a 53-bit hash of each. A gigabyte of transcript has most of a million ids, which take a sixth
 * of the room that a `Set` would; the odds that any two of them collide are 1 in 20,000.
 */
export class IdSet {
  #slots = new Float64Array(1 << 10);
  #size = 0;

  has(id: string): boolean {
    return this.#slots[this.#find(hashOf(id))] !== 0;
  }

  /** False if it was there already. */
  add(id: string): boolean {
    const hash = hashOf(id);
    const slot = this.#find(hash);
    if (this.#slots[slot] !== 0) return false;
    this.#slots[slot] = hash;
    if (++this.#size * 4 > this.#slots.length * 3) this.#grow();
    return true;
  }

  /** The slot that holds a hash, or the empty one where it belongs. */
  #find(hash: number): number {
    const slots = this.#slots;
    let slot = hash & (slots.length - 1);
    while (slots[slot] !== 0 && slots[slot] !== hash) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Float64Array(old.length * 2);
    for (const hash of old) if (hash !== 0) this.#slots[this.#find(hash)] = hash;
  }
}

/** Two 32-bit hashes side by side. `Bun.hash` gives a BigInt, which costs more than all the rest. */
function hashOf(id: string): number {
  let low = 0x811c9dc5;
  let high = id.length;
  for (let index = 0; index < id.length; index++) {
    const code = id.charCodeAt(index);
    low = Math.imul(low ^ code, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ code, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}
