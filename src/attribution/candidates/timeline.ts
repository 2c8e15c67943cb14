import { KeyMap, NONE } from "../match/key-map.ts";

/** Things by the lines that they wrote, latest first, so that a commit's cost does not depend on its file's history. */
export class Timeline<Item extends { at: number }> {
  /** Each key has a linked list, which costs far less to build than an array. */
  readonly #heads = new KeyMap();
  readonly #items: Item[] = [];
  readonly #next: number[] = [];

  add(key: number, item: Item): void {
    const items = this.#items;
    const next = this.#next;
    let later = NONE;
    let link = this.#heads.get(key);
    for (; link !== NONE && (items[link] as Item).at > item.at; link = next[link] ?? NONE) later = link;
    if (link !== NONE && items[link] === item) return;
    if (later === NONE) this.#heads.set(key, items.length);
    else next[later] = items.length;
    items.push(item);
    next.push(link);
  }

  /** The latest of those that wrote a line and that pass a test. It is not asked about any that are earlier. */
  latest(key: number, test: (item: Item, key: number) => boolean): Item | undefined {
    for (let link = this.#heads.get(key); link !== NONE; link = this.#next[link] ?? NONE) {
      const item = this.#items[link] as Item;
      if (test(item, key)) return item;
    }
    return undefined;
  }
}
