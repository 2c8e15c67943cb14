import type { Header, TranscriptFormat } from "../assistants/format.ts";
import type { Item } from "../model/item.ts";
import { Collector, type Span } from "./collector.ts";
import { type Damage, recordSplitter } from "./records.ts";
import type { Source } from "./source.ts";

export interface ReadOptions {
  /** An earlier reading's bookmark. If the file has been rewritten since, it is read from the start. */
  from?: string;
  /** Sets `rewound` on the items of turns that were taken back, which takes a quick pass over the file first. */
  markRewound?: boolean;
  /** Gives only the last `count` items that match, and reads from the end of the file if the format allows. */
  last?: { count: number; matches(item: Item): boolean };
}

interface Input {
  source: Source;
  format: TranscriptFormat;
  header: Header;
  /** The file is one JSON document. */
  whole: boolean;
}

const FIRST_WINDOW_BYTES = 256 << 10;
const BOOKMARK_CHECK_BYTES = 1024;

/**
 * One pass over a transcript. An item whose id has come before replaces the earlier one: that happens to a call whose
 * result comes very late, and to the items after a bookmark.
 */
export class Reading implements AsyncIterable<Item[]> {
  /** Complete once the last batch is out. */
  damage: Damage = { badLines: 0, longLines: 0 };
  /** The byte at which the reading began. */
  start = 0;
  /**
   * Once the last batch is out, where to go on from when the file has grown. It lies at the start of a turn, as a rule
   * the last, so the next reading gives that turn again from its prompt. Some formats can only be read from the start.
   */
  bookmark = "";

  constructor(
    private readonly input: Input,
    private readonly options: ReadOptions,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<Item[]> {
    const { from, last } = this.options;
    if (last) return yield await this.#last(last);
    const offset = Number.parseInt(from ?? "", 10);
    const collector = await this.#begin(offset <= this.input.source.size && from === this.#mark(offset) ? offset : 0);
    yield* this.#parse(collector, this.damage, this.input.format.skips);
    this.bookmark = this.#mark(this.input.source.compressed ? 0 : collector.resumeAt);
  }

  #mark(offset: number): string {
    const before = this.input.source.slice(Math.max(0, offset - BOOKMARK_CHECK_BYTES), offset);
    return `${offset}:${Bun.hash.crc32(before)}`;
  }

  async #begin(start: number): Promise<Collector> {
    this.start = start;
    this.damage = { badLines: 0, longLines: 0 };
    return new Collector(this.input.header, start, await this.#rewinds());
  }

  async #rewinds(): Promise<Span[]> {
    const { shapesTurns } = this.input.format;
    if (!this.options.markRewound || !shapesTurns) return [];
    const collector = new Collector(this.input.header, this.start);
    for await (const _ of this.#parse(collector, { badLines: 0, longLines: 0 }, (head) => !shapesTurns(head)));
    return collector.rewinds;
  }

  async *#parse(collector: Collector, damage: Damage, skips?: (head: string) => boolean): AsyncGenerator<Item[]> {
    const { source, format, header, whole } = this.input;
    const parser = format.parser(collector, header);
    const splitter = recordSplitter({
      from: this.start,
      whole,
      skips,
      damage,
      take(record, offset, length) {
        collector.startRecord(offset, length);
        parser.take(record);
      },
    });
    for await (const chunk of source.chunks(this.start)) {
      splitter.push(chunk);
      const items = collector.release();
      if (items.length) yield items;
    }
    splitter.end();
    parser.end?.();
    const items = collector.release(true);
    if (items.length) yield items;
  }

  /** Parses ever more of the file's end, until it holds enough items that nothing before it could change. */
  async #last({ count, matches }: NonNullable<ReadOptions["last"]>): Promise<Item[]> {
    const { source, format, whole } = this.input;
    const seekable = format.readsFromEnd && !source.compressed && !whole;
    for (let window = seekable ? FIRST_WINDOW_BYTES : Infinity; ; window *= 4) {
      const collector = await this.#begin(await this.#lineAfter(source.size - window));
      let kept: { item: Item; index: number }[] = [];
      let index = 0;
      // No line is skipped, since a prompt's parent can be any record.
      for await (const items of this.#parse(collector, this.damage, this.start ? undefined : format.skips)) {
        for (const item of items) {
          if (matches(item)) kept.push({ item, index });
          index++;
        }
        if (kept.length > 2 * count) kept = kept.slice(-count - 1);
      }
      // One more is wanted, since the first item of a window may be the second half of something.
      const sure = (kept.at(-count - 1)?.index ?? -1) >= collector.doubtful;
      if (sure || this.start === 0) return kept.slice(-count).map(({ item }) => item);
    }
  }

  async #lineAfter(offset: number): Promise<number> {
    if (offset <= 0) return 0;
    let position = offset;
    for await (const chunk of this.input.source.chunks(offset, 32 << 10)) {
      const newline = chunk.indexOf(0x0a);
      if (newline >= 0) return position + newline + 1;
      position += chunk.length;
    }
    return position;
  }
}
