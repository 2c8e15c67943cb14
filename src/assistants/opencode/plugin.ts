import type { AssistantName } from "../../model/assistant.ts";
import { type Installation, pluginPreamble } from "../plugin.ts";
import { profile } from "./profile.ts";

/**
 * One file serves both versions: 1 calls `server`, and 2 calls `setup`. Version 1 calls `setup` too, with no sessions to
 * watch. No handler is waited for but the last, which the program runs as it closes.
 */
export const pluginText = (
  name: AssistantName,
  installation: Installation,
): string => `${pluginPreamble(name, installation)}
const ONLY_LOOK = ${JSON.stringify(profile.lookingTools)};
// What \`run\` answers in the person's place.
const UNATTENDED = /^This non-interactive run /;

function reporter(cwd, lookUp) {
  const parents = new Map();
  // By session, the message that began the turn which is running.
  const turns = new Map();
  const prompted = new Set();
  const refusals = new Map();
  let queue = Promise.resolve();

  async function rootOf(id) {
    if (!parents.has(id)) parents.set(id, (await lookUp(id).catch(() => {}))?.parentID);
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  function report(event, id, payload) {
    const prompt_id = turns.get(id);
    const hand = (session_id) => {
      if (session_id === id) send(event, { session_id, cwd, prompt_id, ...payload });
      else if (event === "PostToolUse") send(event, { session_id, cwd, agent_id: id, ...payload });
    };
    queue = queue.then(() => rootOf(id)).then(hand).catch(() => {});
  }

  return {
    created: (session) => parents.set(session.id, session.parentID),
    isBusy: (id) => turns.has(id),
    began(id) {
      if (prompted.has(id) && !turns.has(id)) turns.set(id, undefined);
    },
    prompt(id, message, parts, model, steers) {
      prompted.add(id);
      if (!steers || !turns.get(id)) turns.set(id, message);
      report("UserPromptSubmit", id, { parts, model });
    },
    call(id, tool_use_id, tool_name, tool_input, result, failed) {
      if (ONLY_LOOK.includes(tool_name)) return;
      const { diff, filediff, files, exists, existed, exit } = result ?? {};
      const tool_response = { diff, filediff, files, exists: exists ?? existed, exit };
      report("PostToolUse", id, { tool_use_id, tool_name, tool_input, tool_response, failed });
    },
    refused(id, words) {
      if (typeof words !== "string" || UNATTENDED.test(words)) return;
      // One answer refuses every call that waits.
      if (refusals.get(id) !== words) report("UserPromptSubmit", id, { parts: [{ type: "text", text: words }], refusal: true });
      refusals.set(id, words);
    },
    ended(id) {
      refusals.delete(id);
      if (turns.has(id)) report("Stop", id);
      turns.delete(id);
    },
    close() {
      for (const id of prompted) report("SessionEnd", id);
      prompted.clear();
      return Promise.race([queue, new Promise((done) => setTimeout(done, 200).unref())]);
    },
  };
}

// What a handler throws would fail the turn.
const safely = (handler) => async (...values) => {
  try {
    handler(...values);
  } catch {}
};

async function server({ client, directory }) {
  const to = reporter(directory, async (id) => (await client.session.get({ path: { id } })).data);
  return {
    "chat.message": safely((_, { message, parts }) => {
      // An attachment's address may hold all of it.
      const kept = parts.map(({ url, ...part }) => part);
      to.prompt(message.sessionID, message.id, kept, message.model?.modelID, true);
    }),
    event: safely(({ event: { type, properties: about } }) => {
      if (type === "session.created") to.created(about.info);
      if (type === "session.status" && about.status.type === "busy") to.began(about.sessionID);
      if (type === "session.idle") to.ended(about.sessionID);
      // Unlike "tool.execute.after", this tells of failures too. A fork sends it again for each call that it copies.
      if (type !== "message.part.updated" || about.part.type !== "tool" || !to.isBusy(about.part.sessionID)) return;
      const { sessionID, callID, tool, state } = about.part;
      if (state.status === "error") to.call(sessionID, callID, tool, state.input, state.metadata, true);
    }),
    "tool.execute.after": safely(({ sessionID, callID, tool, args }, result) => {
      to.call(sessionID, callID, tool, args, result?.metadata, false);
    }),
    dispose: to.close,
  };
}

async function setup({ session, tool, event, location }) {
  if (!session?.hook) return;
  const to = reporter(location.directory, async (sessionID) => session.get({ sessionID }));
  // A prompt may wait for the running turn to end, or be withdrawn meanwhile.
  const waiting = new Map();
  await session.hook("prompt", safely((submitted) => waiting.set(submitted.messageID, submitted)));
  await tool.hook("execute.after", safely(({ sessionID, id, tool, input, status, result, error }) => {
    to.call(sessionID, id, tool, input, { ...result?.output, ...result?.metadata }, status === "error");
    // Only here can the person's words be told from a rule's message: the history keeps both alike.
    to.refused(sessionID, error?.error?.feedback);
  }));
  const hear = safely(({ type, data }) => {
    if (type === "session.created") to.created({ id: data.sessionID, parentID: data.parentID });
    if (type === "session.execution.started") to.began(data.sessionID);
    if (/^session\\.execution\\.(succeeded|failed|interrupted)$/.test(type)) to.ended(data.sessionID);
    if (type !== "session.inbox.delivered" || !waiting.has(data.inboxID)) return;
    const { prompt, delivery } = waiting.get(data.inboxID);
    waiting.delete(data.inboxID);
    const files = (prompt.files ?? []).map(({ mime }) => ({ type: "file", mime }));
    const parts = [{ type: "text", text: prompt.text }, ...files];
    to.prompt(data.sessionID, data.inboxID, parts, undefined, delivery === "steer");
  });
  (async () => {
    for await (const each of event.subscribe()) hear(each);
  })().catch(() => {});
  return to.close;
}

export default { id: ${JSON.stringify(`convtrack${installation.within ? `-${Bun.hash.crc32(installation.within)}` : ""}`)}, server, setup };
`;
