import { expect, test } from "bun:test";
import { code, rows } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";

test.each(["claude", "codex", "gemini", "copilot"])(
  "%s: a turn from before init and one from after are each stored once, with tokens and replies",
  async (name) => {
    const shop = new Sandbox().repo();
    await driveAssistant(name, shop, { prompt: "Add tax", steps: [{ write: "tax.ts", content: code("tax") }] });
    shop.commit("Tax");
    shop.convtrack("init", "--assistant", name);
    const steps = [{ write: "tips.ts", content: code("tips") }, { shell: "true" }];
    await driveAssistant(name, shop, { prompt: "Add tips", steps, resume: true });
    // An assistant may write its last lines after its hooks, and they are read two seconds later.
    await Bun.sleep(2000);
    expect(rows(shop.flush(), "SELECT text, reply FROM prompts")).toEqual([["Add tips", "Done."]]);
    expect(shop.json("stats").total.output_tokens).toBe(60);

    expect(shop.json("import")).toMatchObject({ prompts: 1, edits: 1 });
    expect(rows(shop, "SELECT text, path FROM prompts JOIN edits ON prompt_id = prompts.id ORDER BY path")).toEqual([
      ["Add tax", "tax.ts"],
      ["Add tips", "tips.ts"],
    ]);
    expect(rows(shop, "SELECT count(*) FROM calls")).toEqual([3]);
    expect(shop.json("stats").total).toMatchObject({ sessions: 1, prompts: 2, output_tokens: 100, ai_lines: 4 });
  },
  300_000,
);
