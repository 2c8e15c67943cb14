/** Has a second thread parse transcripts while this one writes them. Whatever that thread cannot give is read here. */

import type { Reading, Transcript } from "../assistants/history.ts";
import type { Item, ItemOf } from "../model/item.ts";
import { orUndefined } from "../system/failure.ts";

/** Less than this is parsed in little more time than a thread takes to start. */
const WORTHWHILE_BYTES = 24 << 20;

export interface Order {
  /** A file that has another size by now is left to the main thread, which reads only what it held when it was opened. */
  files: { path: string; size: number }[];
  /** How many characters have been sent and not taken. */
  unread: Int32Array;
}

type Outcome = Pick<Reading, "damage" | "session" | "bookmark">;

/** Some of a file's items, or its end. An end with no `outcome` is a failure. It is sent as JSON, which is quicker than a clone. */
export interface Parcel {
  file: number;
  items?: Item[];
  outcome?: Outcome;
}

/** Undefined where it would not pay. */
export function startReadingAhead(program: string | undefined, files: Transcript[]): ReadAhead | undefined {
  const isLarge = files.reduce((sum, { size }) => sum + size, 0) >= WORTHWHILE_BYTES;
  if (!program || !isLarge || navigator.hardwareConcurrency < 2) return undefined;
  return orUndefined(() => new ReadAhead(program, files));
}

export class ReadAhead {
  readonly #thread: Worker;
  readonly #unread = new Int32Array(new SharedArrayBuffer(4));
  readonly #numbers: Map<string, number>;
  readonly #arrived: string[] = [];
  #wake = () => {};
  #hasEnded = false;

  /** `program` is convtrack's entry point. The `files` must be read in this order, though any may be passed over. */
  constructor(program: string, files: Transcript[]) {
    this.#numbers = new Map(files.map(({ path }, number) => [path, number]));
    this.#thread = new Worker(program);
    this.#thread.onmessage = ({ data }) => {
      this.#arrived.push(data);
      this.#wake();
    };
    const end = () => {
      this.#hasEnded = true;
      this.#wake();
    };
    for (const event of ["error", "close"]) this.#thread.addEventListener(event, end);
    const order: Order = { files: files.map(({ path, size }) => ({ path, size })), unread: this.#unread };
    this.#thread.postMessage(order);
  }

  /** A reading from the start, which lacks what `forImport` leaves out. Undefined if the file was not given. */
  read(transcript: Transcript): Reading | undefined {
    const file = this.#numbers.get(transcript.path);
    if (file === undefined) return undefined;
    const reading: Reading = {
      damage: { badLines: 0, longLines: 0 },
      partial: false,
      bookmark: "",
      [Symbol.asyncIterator]: () => this.#itemsOf(file, transcript, reading),
    };
    return reading;
  }

  [Symbol.dispose](): void {
    this.#thread.terminate();
  }

  async *#itemsOf(file: number, transcript: Transcript, reading: Reading): AsyncGenerator<Item[]> {
    let given = 0;
    let parcel = await this.#next(file);
    for (; parcel?.items; parcel = await this.#next(file)) {
      given += parcel.items.length;
      yield parcel.items;
    }
    const { damage, session, bookmark } = parcel?.outcome ?? (yield* itemsAfter(given, transcript.read()));
    Object.assign(reading, { damage, session, bookmark });
  }

  async #next(file: number): Promise<Parcel | undefined> {
    for (;;) {
      const json = this.#arrived.shift();
      if (json === undefined) {
        if (this.#hasEnded) return undefined;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
        continue;
      }
      Atomics.sub(this.#unread, 0, json.length);
      Atomics.notify(this.#unread, 0);
      const parcel: Parcel = JSON.parse(json);
      if (parcel.file === file) return parcel;
    }
  }
}

async function* itemsAfter(count: number, reading: Reading): AsyncGenerator<Item[], Outcome> {
  for await (const items of reading) {
    const kept = forImport(items);
    yield kept.slice(count);
    count = Math.max(0, count - kept.length);
  }
  return reading;
}

/** Leaves out the bulk that `import` never looks at: thinking, and what went into and came out of a read, edit or command. */
export const forImport = (items: Item[]): Item[] =>
  items.filter(({ type }) => type !== "thinking").map((item) => (item.type === "call" ? withoutBulk(item) : item));

/** A copy, since the parser needs the input again if the result is yet to come. An error says whether a command ran. */
const withoutBulk = (item: ItemOf<"call">): Item =>
  item.call.kind === "other"
    ? item
    : { ...item, input: undefined, output: item.call.failed ? item.output : item.output && "" };
