/** Opens a request or brings it up to date, touching only the part of its description that is ours. */
import { Failure } from "../system/failure.ts";
import { RateLimited } from "./api.ts";
import type { Limit, NewPullRequest, PullRequest, Requests } from "./forge.ts";

const BEGIN = "<!-- convtrack:begin -->";
const END = "<!-- convtrack:end -->";

/** Every forge takes a title this long, with a draft's prefix before it. */
export const MAX_TITLE_CHARACTERS = 245;

export interface Submission extends Omit<NewPullRequest, "body"> {
  /** Our part of the description, within a limit. */
  describe(limit: Limit): string;
  /** A person chose the title, so it also replaces that of an open request. */
  retitle?: boolean;
}

/** The last line that is the marker and nothing else. A prompt is never alone on its line, so it cannot be one. */
const lastMarker = (text: string, marker: string): number =>
  [...text.matchAll(new RegExp(`^${marker}[ \\t]*$`, "gm"))].at(-1)?.index ?? -1;

export const hasOurPart = ({ body }: PullRequest): boolean => lastMarker(body, END) >= 0;

/** A description with our part put in, or in place of what we wrote before. */
export function withOurPart(body: string, describe: Submission["describe"], { size, measure }: Limit): string {
  const end = lastMarker(body, END);
  const begin = end < 0 ? -1 : lastMarker(body.slice(0, end), BEGIN);
  // With a marker gone there is no telling whose the text is, so all of it stays.
  const before = begin < 0 ? body + (body ? "\n\n" : "") : body.slice(0, begin);
  const after = begin < 0 ? "" : body.slice(end + END.length);
  const around = (part: string) => `${before}${BEGIN}\n\n${part}\n\n${END}${after}`;
  const result = around(describe({ size: size - measure(around("")), measure }));
  if (measure(result) <= size) return result;
  throw new Failure(`What people wrote in the description leaves no room within the forge's limit of ${size}`, {
    hint: "Shorten it, then try again.",
  });
}

/** `open` is what `forge.find` gave for the branch. */
export async function submit(
  forge: Requests,
  open: PullRequest[],
  { describe, retitle, ...request }: Submission,
): Promise<PullRequest & { created: boolean }> {
  const matching = (requests: PullRequest[]) => requests.find(({ base }) => base === request.base);
  let existing = matching(open);
  if (!existing) {
    try {
      return { ...(await forge.create({ ...request, body: withOurPart("", describe, forge.limit) })), created: true };
    } catch (error) {
      if (error instanceof RateLimited) throw error;
      // Someone else may have been quicker, or the request was opened and only the reply was lost.
      existing = matching(await forge.find(request.head).catch(() => []));
      if (!existing) throw error;
    }
  }
  const body = withOurPart(existing.body, describe, forge.limit);
  // Without its mark, a draft would become ready to merge.
  const { draftMark = "" } = existing;
  const title = request.title.startsWith(draftMark) ? request.title : draftMark + request.title;
  if (retitle || body !== existing.body) await forge.update(existing, { title: retitle ? title : undefined, body });
  return { ...existing, body, created: false };
}
