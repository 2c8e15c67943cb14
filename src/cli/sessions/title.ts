import type { Title } from "../../model/intent.ts";

/** A title, after the assistant's name if the words are its own. */
export const shownTitle = (title: string, source: Title["source"] | "session" | null, assistant: string): string =>
  source === "prompt" || source === "request" ? title : `${assistant}: ${title}`;
