import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { code, rows } from "../history/claude-transcript.ts";
import { Sandbox } from "../support/sandbox.ts";
import { driveAssistant } from "./drive-assistant.ts";
import { ASSISTANTS } from "./real-assistants.ts";

const REQUEST = "Round the tax on each invoice line to whole cents";

/**
 * Has `convtrack resume` start the real assistant, by a script on PATH that adds the flags for one turn against the
 * scripted model. `prompt` follows the arguments that `resume` gives.
 */
function resumed(name, shop, resumeArgs, { prompt = "", steps }) {
  const bin = shop.sandbox.folder("bin");
  const real = ASSISTANTS[name];
  const runner = ["sh", "-c", `REAL="$0" PATH="${bin.path}:$PATH" exec "$@"`];
  function args(_, url) {
    const words = real.args({ prompt: "\0" }, url).map((word) => `'${word}'`);
    const line = words.join(" ").replace("'\0'", `"$@" ${prompt && `'${prompt}'`}`);
    chmodSync(bin.write({ [name]: `#!/bin/sh\nexec "$REAL" ${line}\n` }).file(name), 0o755);
    return [shop.sandbox.binary, "resume", ...resumeArgs];
  }
  return driveAssistant({ ...real, name, runner, args }, shop, { prompt, steps });
}

test.each([
  ["claude", "codex"],
  ["codex", "claude"],
])(
  "%s is reopened on its session, and hands it to %s",
  async (from, to) => {
    const shop = new Sandbox().repo();
    for (const name of [from, to]) shop.convtrack("init", "--assistant", name);
    await driveAssistant(from, shop, { prompt: REQUEST, steps: [{ write: "tax.ts", content: code("tax") }] });
    shop.commit("Lines");
    const [id] = rows(shop.flush(), "SELECT key FROM sessions");

    const reopened = await resumed(from, shop, [id], { prompt: "ok" });
    expect(JSON.stringify(reopened.requests[0])).toContain(REQUEST);
    expect(rows(shop.flush(), "SELECT key FROM sessions")).toEqual([id]);

    // Claude Code sends a file that is mentioned. Codex's model has to ask for it.
    const reads = to === "codex" ? [{ shell: `cat ${shop.sandbox.data}/briefs/*.md` }] : [];
    const steps = [...reads, { write: "sums.ts", content: code("sums") }];
    const { requests } = await resumed(to, shop, [id, "--in", to], { steps });
    expect(JSON.stringify(requests[0])).toContain(`${shop.sandbox.data}/briefs/`);
    const heard = JSON.stringify(requests[reads.length]);
    for (const part of [`> ${REQUEST}`, "tax.ts", "Commits so far", "What to do"]) expect(heard).toContain(part);

    shop.commit("Totals");
    expect(shop.message().match(/(?<=• ).*/g)).toEqual([REQUEST]);
    const check = () => {
      expect(shop.flush().json("why", "sums.ts:2").ai).toMatchObject({ assistant: to, intent: { request: REQUEST } });
      expect(shop.json("stats").total).toMatchObject({ sessions: 2, prompts: 2 });
    };
    check();
    const [next] = rows(shop, "SELECT key FROM sessions WHERE continues = ?", id);
    expect(shop.convtrack("read", next, "--user", "--assistant", "--tools").stdout).not.toContain("invoice");

    shop.sandbox.env.CONVTRACK_HOME = `${shop.sandbox.root}/second-store`;
    shop.json("import");
    check();
  },
  300_000,
);
