import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useKeys, useKeysHelp } from "../keys.tsx";

const KEYS = { "j ↓": "Next in the list", "k ↑": "Previous in the list", Enter: "Open" };

/** All its entries are one Tab stop, and the arrows move among them. */
export function EntryList({ children }: { children: ComponentChildren }) {
  const list = useRef<HTMLDivElement>(null);
  const entries = () => [...(list.current?.querySelectorAll<HTMLElement>(".entry") ?? [])];
  function keepOneStop(): void {
    const all = entries();
    const stop =
      all.find((each) => each === document.activeElement) ?? all.find((each) => each.tabIndex === 0) ?? all[0];
    for (const entry of all) entry.tabIndex = entry === stop ? 0 : -1;
  }
  function move(step: number): void {
    const all = entries();
    const from = all.indexOf(document.activeElement as HTMLElement);
    all[from < 0 ? 0 : Math.max(0, Math.min(all.length - 1, from + step))]?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(step);
  }
  useLayoutEffect(keepOneStop);
  useKeys(({ key }) => (key === "j" || key === "k") && move(key === "j" ? 1 : -1));
  useKeysHelp(KEYS);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only moves the focus among its links
    <div class="entries" ref={list} onFocusIn={keepOneStop} onKeyDown={onKeyDown}>
      {children}
    </div>
  );
}
