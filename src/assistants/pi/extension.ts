import { type Installation, pluginPreamble } from "../plugin.ts";
import { profile } from "./profile.ts";

/**
 * A prompt is sent when it joins the conversation, since one that is typed ahead may wait or be withdrawn. One that
 * follows a tool's result steers the running turn. Pi has no subagents of its own: extensions start another Pi that keeps
 * no session, which learns of its parent through the environment. No handler returns anything, as Pi would act on it.
 */
export const extension = (installation: Installation): string => `${pluginPreamble("pi", installation)}
const LOOKING = ${JSON.stringify(profile.lookingTools)};

export default function (pi) {
  const [parentProcess, parent] = (process.env.CONVTRACK_PI_SESSION ?? "").split(/ (.*)/);
  let turn;
  let lastRole;

  const on = (name, handle) =>
    pi.on(name, (event, { cwd, model, sessionManager }) => {
      try {
        const transcript_path = sessionManager.getSessionFile();
        const own = sessionManager.getSessionId();
        const delegated = parent && !transcript_path && parentProcess !== String(process.pid);
        if (!delegated) process.env.CONVTRACK_PI_SESSION = process.pid + " " + own;
        const session = delegated ? { session_id: parent, agent_id: own } : { session_id: own, transcript_path };
        handle(event, (hook, more) =>
          send(hook, { ...session, cwd, model: model?.id, prompt_id: delegated ? undefined : turn, ...more }),
        );
      } catch {}
    });
  const wordsOf = ({ content }) =>
    typeof content === "string" ? content : content.filter((block) => block.type === "text");

  on("message_end", ({ message }, report) => {
    if (message.role === "user") {
      if (lastRole !== "toolResult") turn = String(message.timestamp);
      report("UserPromptSubmit", { content: wordsOf(message) });
    }
    if (["user", "assistant", "toolResult"].includes(message.role)) lastRole = message.role;
  });
  on("tool_result", ({ toolName, toolCallId, input, details, isError }, report) => {
    if (LOOKING.includes(toolName)) return;
    const call = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input };
    report("PostToolUse", { ...call, tool_response: { patch: details?.patch }, failed: isError });
  });
  on("agent_end", ({ messages }, report) => {
    lastRole = undefined;
    const reply = messages.findLast((message) => message.role === "assistant");
    report("Stop", { content: reply && wordsOf(reply) });
  });
  on("session_shutdown", ({ reason }, report) => {
    if (turn && reason !== "reload") report("SessionEnd", { reason });
  });
}
`;
