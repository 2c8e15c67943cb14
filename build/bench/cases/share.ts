import { rmSync } from "node:fs";
import { join } from "node:path";
import { blockOf, renderBlock } from "../../../src/provenance/block.ts";
import { fillStore, generator, makeRepository, sourcePath } from "../data.ts";
import type { Cases } from "../harness.ts";

export const cases: Cases = async (bench, scale) => {
  const root = makeRepository(bench, "share", Math.ceil(5000 * scale));
  fillStore(bench, root, Math.ceil(20_000 * scale));
  const { sentence, code } = generator(5);
  const convtrack = (...args: string[]) => bench.exec(root, [bench.binary, ...args]);

  for (const commits of [3, Math.ceil(500 * scale)]) {
    const stream = Array.from({ length: commits }, (_, index) => {
      const prompts = [0, 1, 2].map((at) => ({ session_key: `s${index >> 3}`, at, text: sentence(20) }));
      const block = renderBlock(blockOf(prompts, []), { verboseThreshold: 5, maxPromptLines: 40 });
      const header = `commit refs/heads/b${commits}\ncommitter Dev <dev@example.com> ${1700000001 + index} +0000\n`;
      const file = `M 644 inline ${sourcePath(index)}\ndata <<E\n${code(30)}E\n`;
      return `${header}data <<E\nWork\n\n${block}\nE\n${index ? "" : "from refs/heads/main\n"}${file}`;
    });
    bench.exec(root, ["git", "fast-import", "--quiet"], stream.join(""));
    await bench.time({
      work: `\`pr --dry-run\`, ${commits} commits`,
      run: { command: [bench.binary, "pr", "--dry-run", "--head", `b${commits}`], cwd: root },
      runs: 11,
    });
  }

  const remotes = { origin: "you", upstream: "acme" };
  for (const [name, owner] of Object.entries(remotes)) {
    bench.exec(root, ["git", "remote", "add", name, `https://git.example.com/${owner}/shop.git`]);
    bench.exec(root, ["git", "update-ref", `refs/remotes/${name}/main`, "main"]);
  }
  await bench.time({
    work: "`pr --dry-run`, 3 commits in a fork",
    run: { command: [bench.binary, "pr", "--dry-run", "--head", "b3"], cwd: root },
    runs: 11,
  });
  for (const name of Object.keys(remotes)) bench.exec(root, ["git", "remote", "remove", name]);

  let round = 0;
  await bench.time({
    work: "Summary and branch at a session's end, in the background",
    runs: 11,
    run: {
      command: [bench.binary, "hook", "end"],
      cwd: root,
      prepare() {
        rmSync(join(root, `new${round}.ts`), { force: true });
        convtrack("hook", "start", JSON.stringify({ initialMessage: sentence(20) }));
        convtrack("flush");
        const content = code(30);
        const parameters = { file_path: bench.write(join(root, `new${++round}.ts`), content), content };
        convtrack("hook", "action", JSON.stringify({ tool: { name: "Write", parameters } }));
      },
    },
  });
};
