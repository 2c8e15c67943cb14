/** With the browser's types loaded, Bun's own leave these out. */
interface ReadableStream {
  text(): Promise<string>;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
}
