import { timeOf } from "../content.ts";
import { type Fields, fields, list, text, word } from "../fields.ts";
import type { Parser, Sink } from "../format.ts";
import { typedText } from "../typed-text.ts";
import { workdirOf } from "../workdir.ts";
import { itemIds } from "./item-ids.ts";
import { toolUseOf } from "./tool-bubble.ts";

export const PERSON = 1;
/** Some versions time a message from when the window opened. */
const YEAR_2020 = Date.UTC(2020, 0);

export interface Chat {
  key: string;
  title?: string;
  /** The one that is chosen now. */
  model?: string;
  createdAt?: number;
  cwd?: string;
  /** Where the turns are that it began with a copy of. */
  copyOf?: string;
}

export function bubbleTime({ createdAt, timingInfo }: Fields): number | undefined {
  const at = timeOf(createdAt) ?? timeOf(fields(timingInfo).clientStartTime);
  return at && at > YEAR_2020 ? Math.floor(at) : undefined;
}

export function bubbleParser(out: Sink, chat: Chat): Parser {
  const { key, cwd, copyOf, createdAt = 0 } = chat;
  const ids = itemIds(key);
  let model = chat.model;
  out.session.title = chat.title;

  function readRecord(bubble: Fields): void {
    model = word(fields(bubble.modelInfo).modelName) ?? model;
    // "default" is the choice of leaving the model to Cursor.
    const origin = { at: bubbleTime(bubble), model: model === "default" ? undefined : model };
    if (bubble.type === PERSON) {
      const words = typedText(text(bubble.text) ?? "");
      if (!words) return;
      const isCopy = (origin.at ?? Infinity) < createdAt;
      out.checkpoint();
      out.prompt({ ...origin, id: ids.prompt(words, Number(bubble.repeats)) }, words, {
        retold: true,
        copyOf: isCopy ? copyOf : undefined,
      });
      return;
    }
    const thoughts = [bubble.thinking, ...list(bubble.allThinkingBlocks)].map((each) => word(fields(each).text));
    out.say({ ...origin, id: `${key} ${bubble.bubbleId} thinking` }, "thinking", thoughts.filter(Boolean).join("\n"));
    out.say({ ...origin, id: `${key} ${bubble.bubbleId}` }, "reply", text(bubble.text));
    const data = fields(bubble.toolFormerData);
    if (!data.name) return;
    const { tool, input, outcome, answers } = toolUseOf(data, fields(bubble.versions));
    const id = ids.call(tool, input);
    // The call's own id is left out, since hooks report some calls under another.
    out.call({ ...origin, id, cwd: tool === "Shell" ? workdirOf(input.cwd, cwd) : undefined }, "", tool, input);
    if (outcome) out.result("", outcome);
    out.reactions({ id, at: timeOf(bubble.completedAtMs) ?? origin.at }, "", answers);
  }

  return { readRecord };
}
