import { useEffect } from "preact/hooks";
import { saved } from "./saved.ts";

const SITE = saved?.title ?? "convtrack";

/** Names the tab and its entry in the browser's history. Without one, the shell gives the screen's name. */
export function useTitle(title: string | null | undefined): void {
  useEffect(() => {
    if (title) setTitle(title);
  }, [title]);
}

export function setTitle(title?: string): void {
  document.title = title && title !== SITE ? `${title} · ${SITE}` : SITE;
}
