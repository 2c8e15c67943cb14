import { closeSync, fstatSync, openSync, readSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Failure } from "../system/failure.ts";

/** A transcript's bytes, as many as there were when it was opened. */
export interface Bytes {
  /** On disk. */
  size: number;
  /** Offsets then count the bytes after decompression, and reading can only start at the first. */
  compressed: boolean;
  /** Each chunk is good until the next is asked for. */
  chunks(from: number, chunkSize?: number): Iterable<Buffer> | AsyncIterable<Buffer>;
  /** Bytes of the file as it is on disk. */
  slice(from: number, to: number): Buffer;
}

const CHUNK_BYTES = 256 << 10;
const ZSTD_MAGIC = "28b52ffd";

export function openBytes(path: string): Bytes {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return fileBytes(path, stats.size);
    throw new Failure(`${path} is ${stats.isDirectory() ? "a folder, not a transcript" : "not a regular file"}`);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") throw new Failure(`There is no file ${path}`);
    if (codeOf(cause) === "EACCES") throw new Failure(`You have no permission to read ${path}`, { cause });
    throw cause;
  }
}

/** `file` is a path, or a descriptor that stays open. */
function fileBytes(file: string | number, size: number): Bytes {
  function* raw(from: number, chunkSize: number): Generator<Buffer> {
    const descriptor = typeof file === "number" ? file : openSync(file, "r");
    try {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(chunkSize, size - from)));
      for (let position = from; position < size; ) {
        const length = readSync(descriptor, buffer, 0, Math.min(buffer.length, size - position), position);
        if (length === 0) return;
        position += length;
        yield buffer.subarray(0, length);
      }
    } finally {
      if (descriptor !== file) closeSync(descriptor);
    }
  }

  function slice(from: number, to: number): Buffer {
    const [bytes = Buffer.alloc(0)] = raw(from, to - from);
    return bytes;
  }

  async function* decompressed(): AsyncGenerator<Buffer> {
    const [{ Readable, pipeline }, { createZstdDecompress }] = [await import("node:stream"), await import("node:zlib")];
    const copies = raw(0, CHUNK_BYTES).map((chunk) => Buffer.from(chunk));
    try {
      yield* pipeline(Readable.from(copies), createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => {});
    } catch (cause) {
      throw new Failure(`${typeof file === "string" ? file : "The input"} is a damaged zstd file`, { cause });
    }
  }

  const compressed = slice(0, 4).toString("hex") === ZSTD_MAGIC;
  return {
    size,
    compressed,
    slice,
    chunks: (from, chunkSize = CHUNK_BYTES) => (compressed ? decompressed() : raw(from, chunkSize)),
  };
}

/** Copies a pipe to a file that has no name, so that it can be read twice and leaves nothing behind. */
export async function spooledBytes(pipe: Blob, folder: string): Promise<Bytes> {
  const path = join(folder, `convtrack-${crypto.randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  for await (const chunk of pipe.stream()) writeFileSync(descriptor, chunk);
  return fileBytes(descriptor, fstatSync(descriptor).size);
}
