/** A folder of events that wait for the store, one file each: a line of JSON about the delivery, then the payload. */
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../system/context.ts";
import { codeOf } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { dataFolder } from "../system/folders.ts";

export interface Envelope {
  name: string;
  from?: string;
  at: number;
  cwd: string;
  /** The settings in the hook's environment. */
  variables: Record<string, string>;
  /** The hook stays to hear the outcome. */
  attended?: boolean;
}

export const MAX_PAYLOAD_BYTES = 64 << 20;
export const MAX_INBOX_EVENTS = 20_000;
export const MAX_INBOX_BYTES = 1 << 30;

export const inboxFolder = (context: Context): string => join(dataFolder(context), "inbox");

/** Holds the events that could not be taken in. */
export const setAsideFolder = (context: Context): string => join(dataFolder(context), "set-aside");

export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** The names of the waiting events, in no order. A name begins with the event's time and ends with its size. */
export const waitingEvents = (context: Context): string[] =>
  listFolder(inboxFolder(context)).filter((name) => name.endsWith(".event"));

export const sizeOf = (name: string): number => Number.parseInt(name.slice(name.lastIndexOf("-") + 1), 10) || 0;

export const isFull = (waiting: string[]): boolean =>
  waiting.length >= MAX_INBOX_EVENTS || waiting.reduce((bytes, name) => bytes + sizeOf(name), 0) >= MAX_INBOX_BYTES;

/** Adds an event, whole or not at all. Returns its name, and how many were waiting before it. */
export function post(context: Context, envelope: Envelope, payload: Uint8Array): { name: string; backlog: number } {
  if (payload.length > MAX_PAYLOAD_BYTES) throw new Error(`the payload is larger than ${MAX_PAYLOAD_BYTES >> 20} MiB`);
  const waiting = waitingEvents(context);
  if (isFull(waiting)) throw new Error("the inbox is full");
  const folder = inboxFolder(context);
  if (waiting.length === 0) makePrivateFolder(folder);
  const name = `${envelope.at}-${process.pid}-${Math.random().toString(36).slice(2, 8)}-${payload.length}.event`;
  const draft = join(folder, `${name}.tmp`);
  writeFileSync(draft, Buffer.concat([Buffer.from(`${JSON.stringify(envelope)}\n`), payload]), { mode: 0o600 });
  renameSync(draft, join(folder, name));
  return { name, backlog: waiting.length };
}

/** Undefined if another process has taken the event meanwhile. */
export function readEvent(context: Context, name: string): string | undefined {
  try {
    return readFileSync(join(inboxFolder(context), name), "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}
