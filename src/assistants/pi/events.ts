import { contentText } from "../content.ts";
import { prompt, type Readers, sessionEnd, toolUse } from "../payload.ts";
import { promptIn } from "./prompt.ts";
import { toCall } from "./tools.ts";

/** The payloads are those of `extension.ts`. */
export const events: Readers = {
  userpromptsubmit: ({ content }) => prompt(promptIn(content)),
  posttooluse: (payload) => toolUse(toCall, payload, payload.failed === true),
  stop: ({ content }) => ({ type: "turn-end", reply: contentText(content) || undefined }),
  sessionend: sessionEnd,
};
