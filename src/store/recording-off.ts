import type { Store } from "./store.ts";

/** A variable that turns recording off leaves no file whose time could show it later. */
export function noteRecordingOff(store: Store, root: string, at: number): void {
  store.run("INSERT INTO recording_off VALUES (?1, ?2) ON CONFLICT DO UPDATE SET at = max(at, ?2)", root, at);
}

export const lastRecordingOff = (store: Store, root: string): number =>
  store.column<number>("SELECT at FROM recording_off WHERE root = ?", root)[0] ?? 0;
