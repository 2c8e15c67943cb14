/** The other end of `ReadAhead`. */

import { openTranscript } from "../transcript/open.ts";
import { forImport, type Order, type Parcel } from "./read-ahead.ts";

/** The thread waits while it is this far ahead. */
const MAX_UNREAD_CHARACTERS = 4 << 20;

export async function readAhead({ files, unread }: Order): Promise<void> {
  function send(parcel: Parcel): void {
    const json = JSON.stringify(parcel);
    postMessage(json);
    let lead = Atomics.add(unread, 0, json.length) + json.length;
    for (; lead > MAX_UNREAD_CHARACTERS; lead = Atomics.load(unread, 0)) Atomics.wait(unread, 0, lead);
  }

  async function sendItems(file: number, path: string, size: number): Promise<Parcel["outcome"]> {
    const transcript = await openTranscript(path);
    if (transcript.size !== size) return undefined;
    const reading = transcript.read();
    for await (const items of reading) send({ file, items: forImport(items) });
    return { damage: reading.damage, session: reading.session, bookmark: reading.bookmark };
  }

  for (const [file, { path, size }] of files.entries()) {
    // The main thread meets the same error when it reads the file itself, and reports it.
    send({ file, outcome: await sendItems(file, path, size).catch(() => undefined) });
  }
}
