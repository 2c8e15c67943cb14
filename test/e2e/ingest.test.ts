import { afterEach, expect, test } from "bun:test";
import { setUp, stopBrains } from "../ingest/brain.ts";
import { driveAssistant } from "./drive-assistant.ts";

afterEach(stopBrains);

test.each(["claude", "codex", "gemini", "copilot"])(
  "%s's turns are sent once each, from its own transcript",
  async (name) => {
    const { brain, repo, run } = setUp({ minUserTurns: 1, skipAutomated: false });
    expect(repo.convtrack("init", "--global", "--assistant", name).status).toBe(0);
    await driveAssistant(name, repo, { prompt: "Add notes", steps: [{ write: "NOTES.md", content: "# Notes\n" }] });
    await driveAssistant(name, repo, { prompt: "Thanks", resume: true });
    await run("ingest", "--retry");
    // Naming the session would bring up any turn that the hooks and the transcript were not seen to share.
    const [{ session_id }] = repo.json("sessions").sessions;
    expect((await run("ingest", session_id)).stderr).toBe("There is nothing new to send.\n");
    expect(brain.text.match(/(?<=\[human\]\n).*|Done\./g)).toEqual(["Add notes", "Done.", "Thanks", "Done."]);
  },
  300_000,
);
