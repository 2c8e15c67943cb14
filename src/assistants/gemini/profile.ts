import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Gemini CLI",
  coAuthor: /^Gemini\b.*(google|\[bot\])/i,
  author: { name: "Gemini", email: "noreply@google.com" },
  shellVariable: "GEMINI_CLI",
  lookingTools: [
    "read_file",
    "read_many_files",
    "list_directory",
    "glob",
    "grep_search",
    "search_file_content",
    "web_fetch",
    "google_web_search",
  ],
  eventNames: { turn: ["beforeagent", "afteragent"], ignored: ["aftermodel"] },
  hookReply: (event, from) =>
    (from ? from === "gemini" : /^(before|after)(agent|tool)$/.test(event)) ? "{}" : undefined,
  signs: ({ event, transcript, named, dated }) => ({
    likely: named || (dated && (/^(before|after)(agent|tool)$/.test(event) || transcript.includes("/chats/"))),
  }),
};
