import { SCALE, spanWithin } from "./tokens.ts";

export const DEFAULT_CHUNK_TOKENS = 20_000;
export const LEAST_CHUNK_TOKENS = 10;

export interface Chunk {
  /** UTF-8, and good only until `readRecord` returns. */
  bytes: Buffer;
  tokens: number;
  isLast: boolean;
}

/**
 * Packs texts into chunks of at most `tokens`. A text is divided only if no chunk could hold it, and then at a line's
 * end where there is one. Joined, the chunks are the texts.
 */
export function chunker(tokens: number, readRecord: (chunk: Chunk) => void) {
  const limit = tokens * SCALE;
  let buffer = Buffer.allocUnsafe(1 << 16);
  /** The chunk in hand is the buffer from `start` to `end`. */
  let start = 0;
  let end = 0;
  let cost = 0;

  function close(isLast: boolean): void {
    if (end > start) readRecord({ bytes: buffer.subarray(start, end), tokens: Math.ceil(cost / SCALE), isLast });
    start = end;
    cost = 0;
  }

  function append(text: string): number {
    if (end + text.length * 3 > buffer.length) {
      const needed = end - start + Buffer.byteLength(text);
      const roomy = needed * 2 > buffer.length ? Buffer.allocUnsafe(needed + Math.min(needed * 3, 1 << 20)) : buffer;
      end = buffer.copy(roomy, 0, start, end);
      start = 0;
      buffer = roomy;
    }
    return end + buffer.write(text, end);
  }

  return {
    push(text: string): void {
      const textEnd = append(text);
      let span = spanWithin(buffer, end, textEnd, limit);
      if (span.end === textEnd && cost + span.cost > limit) close(false);
      while (span.end < textEnd) {
        close(false);
        const newline = buffer.subarray(end, span.end).lastIndexOf(0x0a) + 1;
        if (newline > (span.end - end) / 2) span = spanWithin(buffer, end, end + newline, limit);
        ({ end, cost } = span);
        close(false);
        span = spanWithin(buffer, end, textEnd, limit);
      }
      end = textEnd;
      cost += span.cost;
    },
    end: () => close(true),
  };
}
