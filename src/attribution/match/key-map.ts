export const NONE = -1;

/**
 * A map from line keys to indexes. Every line of every commit goes through one, and a `Map` is slower,
 * because it spreads each entry over more memory. No key is 0.
 */
export class KeyMap {
  /** Pairs of a key and its value, at most half of them in use. */
  #slots: Int32Array;
  #size = 0;

  constructor(expected = 1) {
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(4 * expected + 4)));
  }

  /** The key's value, or `NONE`. */
  get(key: number): number {
    const at = find(this.#slots, key);
    return this.#slots[at] === 0 ? NONE : (this.#slots[at + 1] ?? NONE);
  }

  /** Returns the value that it replaces, or `NONE`. */
  set(key: number, value: number): number {
    if (4 * this.#size >= this.#slots.length) this.#grow();
    const slots = this.#slots;
    const at = find(slots, key);
    const old = slots[at] === 0 ? NONE : (slots[at + 1] ?? NONE);
    if (slots[at] === 0) this.#size++;
    slots[at] = key;
    slots[at + 1] = value;
    return old;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(4 * old.length);
    this.#size = 0;
    for (let at = 0; at < old.length; at += 2) if (old[at]) this.set(old[at] ?? 0, old[at + 1] ?? NONE);
  }
}

/** Keys come from other people's notes too, and must not be able to choose their places. */
const SCATTER = (Math.random() * 2 ** 32) | 1;

/** Where a key is, or would go. */
function find(slots: Int32Array, key: number): number {
  const mask = slots.length - 2;
  let at = (Math.imul(key, SCATTER) >>> Math.clz32(mask)) & mask;
  while (slots[at] !== key && slots[at] !== 0) at = (at + 2) & mask;
  return at;
}
