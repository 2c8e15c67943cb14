import type { Profile } from "../profile.ts";

export const profile: Profile = {
  title: "Cursor",
  coAuthor: /<(cursoragent|noreply)@cursor\.com>/i,
  author: { name: "Cursor", email: "noreply@cursor.com" },
  reportsCallsTwice: true,
  signs: ({ payload, named, dated }) => ({
    certain: "cursor_version" in payload || "conversation_id" in payload,
    possible: named && !dated,
  }),
};
