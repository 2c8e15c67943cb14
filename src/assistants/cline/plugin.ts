import { type Installation, pluginPreamble } from "../plugin.ts";

/**
 * Cline loads it once for each session, and fails the turn if a hook throws. Its flags can move the sessions' folder, so
 * the plugin finds that in its own environment.
 */
export const plugin = (installation: Installation): string => `${pluginPreamble("cline", installation)}
let session;

const lead = (handle) => (event) => {
  try {
    if (session && !event.snapshot.parentAgentId) handle(event);
  } catch {}
};
const words = (message) => message?.content.filter((part) => part.type === "text");
const closes = ({ role, content }) => role === "assistant" && !content.some((part) => part.type === "tool-call");

export default {
  name: "convtrack",
  manifest: { capabilities: ["hooks"] },
  setup(_, context) {
    const id = context?.session?.sessionId;
    if (!id) return;
    const { CLINE_SESSION_DATA_DIR, CLINE_DATA_DIR, CLINE_DIR, HOME, USERPROFILE } = process.env;
    const data = CLINE_DATA_DIR || join(CLINE_DIR || join(HOME || USERPROFILE || "", ".cline"), "data");
    const transcript_path = join(CLINE_SESSION_DATA_DIR || join(data, "sessions"), id, id + ".messages.json");
    session = { session_id: id, transcript_path, cwd: context.cwd ?? context.workspaceInfo?.rootPath };
  },
  hooks: {
    beforeRun: lead(({ snapshot: { messages } }) => {
      const last = messages.at(-1);
      const message = last?.role === "user" ? { content: words(last), metadata: last.metadata } : {};
      const reply_before = words(messages.findLast(closes));
      send("UserPromptSubmit", { ...session, timestamp: last?.createdAt, message, reply_before });
    }),
    afterRun: lead(({ snapshot, result }) => {
      const model = snapshot.messages.findLast((message) => message.modelInfo)?.modelInfo.id;
      send("Stop", { ...session, model, reply: result.outputText });
    }),
  },
};
`;
