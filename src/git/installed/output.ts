/** What git reads and prints: lists of lines, and quoted paths. */

export const asInput = (lines: Iterable<string>): string => [...lines].map((line) => `${line}\n`).join("");

export const outputLines = (output: Buffer): string[] => output.toString().split("\n").filter(Boolean);

/** Yields output as it comes, in pieces of whole lines. Only a line that two chunks share is copied. */
export async function* wholeLines(output: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let partial: Buffer[] = [];
  for await (const { buffer, byteOffset, length } of output) {
    const chunk = Buffer.from(buffer, byteOffset, length);
    const [start, end] = [chunk.indexOf(10) + 1, chunk.lastIndexOf(10) + 1];
    if (end > 0) {
      yield Buffer.concat([...partial, chunk.subarray(0, start)]);
      yield chunk.subarray(start, end);
      partial = [];
    }
    partial.push(Buffer.from(chunk.subarray(end)));
  }
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Reads a path as git prints it: in C's quotes, if it has unusual bytes. */
export function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}
