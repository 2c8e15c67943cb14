import type { Saved } from "../requests.ts";

const element = document.getElementById("saved");

/** Set in a report, which has no server. */
export const saved: Saved | undefined = element ? JSON.parse(element.textContent) : undefined;
