/** A turn may end in several replies, as when a background task reports after the answer. */

const SHORT_CHARACTERS = 400;
const ASKS = /[?？]\W*$/m;

/** Of the replies since a turn's last edit: the last and, if that is short, the answer or question that it only adds to. */
export function closingReply(replies: string[]): string | undefined {
  const last = replies.at(-1);
  if (last === undefined || last.length >= SHORT_CHARACTERS) return last;
  const answer = replies.slice(0, -1).findLast((reply) => reply.length >= SHORT_CHARACTERS || ASKS.test(reply));
  return answer?.endsWith(last) ? answer : answer ? `${answer}\n\n${last}` : last;
}
