/** A title, after the assistant's name if the words are its own. */
export const shownTitle = (title: string, source: string | null, assistant: string): string =>
  source === "prompt" || source === "request" ? title : `${assistant}: ${title}`;
