import { useEffect, useRef, useState } from "preact/hooks";
import { indexInView } from "./places.ts";
import { Line } from "./words.tsx";

export interface Entry {
  /** Of the element that it leads to. */
  id: string;
  href: string;
  label?: string | number;
  title: string;
  note?: string;
}

function useCurrent(entries: Entry[]): string | undefined {
  const [current, setCurrent] = useState<string>();
  useEffect(() => {
    const ids = entries.map(({ id }) => id);
    const find = () => setCurrent(ids[indexInView(ids)]);
    find();
    const controller = new AbortController();
    for (const type of ["scroll", "focusin"]) addEventListener(type, find, { signal: controller.signal });
    return () => controller.abort();
  }, [entries]);
  return current;
}

/** One Tab stop, within which the arrow keys move. On a narrow screen it is behind a button. */
export function Contents({ entries }: { entries: Entry[] }) {
  const [isOpen, setOpen] = useState(false);
  const current = useCurrent(entries);
  const list = useRef<HTMLDivElement>(null);
  const stop = entries.find(({ id }) => id === current) ?? entries[0];
  useEffect(() => {
    const [pane, link] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current]")];
    if (!pane || !link) return;
    const offset = link.offsetTop - pane.scrollTop;
    if (offset < 0 || offset + link.offsetHeight > pane.clientHeight)
      pane.scrollTop = link.offsetTop - pane.clientHeight / 2;
  }, [current, isOpen]);
  const move = (event: KeyboardEvent) => {
    const links = [...(list.current?.querySelectorAll("a") ?? [])];
    const index = links.indexOf(event.target as HTMLAnchorElement);
    const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: links.length - 1 }[event.key];
    if (event.key === "Escape") setOpen(false);
    if (next === undefined) return;
    event.preventDefault();
    links[next]?.focus();
  };
  return (
    <nav class="session-contents" aria-label="Contents" onKeyDown={move}>
      <button type="button" class="control" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Contents
      </button>
      <div class="session-entries" ref={list}>
        {entries.map((entry) => (
          <a
            key={entry.id}
            class={entry.label === undefined ? "session-part" : undefined}
            href={entry.href}
            tabIndex={entry === stop ? 0 : -1}
            aria-current={entry === stop ? "location" : undefined}
            onClick={() => setOpen(false)}
          >
            {entry.label !== undefined && <span class="entry-number">{entry.label}</span>}
            <span class="entry-title">
              <Line text={entry.title} />
            </span>
            {entry.note && <span class="entry-note">{entry.note}</span>}
          </a>
        ))}
      </div>
    </nav>
  );
}
