import type { Store } from "../store/store.ts";
import { writeInSteps } from "../store/write-in-steps.ts";
import type { SeenItems } from "./seen-items.ts";

/** Whatever writes one transcript. */
interface Writer {
  /** Of its session. */
  key: string;
  /** Ends its share of a transaction. */
  save(): void;
}

/** So much is read and redacted between two spells of writing. A spell that needs a second transaction must pause first. */
const MAX_WRITES = 3000;
const MAX_CHARACTERS = 2 << 20;

/** Gathers the writes of many transcripts. A transaction for each would log the same index pages over and over. */
export class Batch {
  #writes: { writer: Writer; write(): void }[] = [];
  #characters = 0;

  constructor(
    private readonly store: Store,
    private readonly seen: SeenItems,
  ) {}

  /** `characters` is how much text the write keeps in memory until it is done. */
  add(writer: Writer, write: () => void, characters = 0): void {
    this.#characters += characters;
    if (this.#writes.push({ writer, write }) >= MAX_WRITES || this.#characters >= MAX_CHARACTERS) this.write();
  }

  /** Whether the store has yet to hear of something that a session did. */
  holds(key: string): boolean {
    return this.#writes.some(({ writer }) => writer.key === key);
  }

  write(): void {
    let last: Writer | undefined;
    this.#characters = 0;
    writeInSteps(
      this.store,
      this.#writes.splice(0),
      ({ writer, write }) => {
        if (writer !== last) last?.save();
        last = writer;
        write();
      },
      () => last?.save(),
    );
    this.seen.fileIfFull();
  }
}
