import type { Context } from "../system/context.ts";
import { Failure } from "../system/failure.ts";
import { MINUTE } from "../text/format.ts";
import { excerpt } from "../text/inert.ts";
import { bytes, type Forge, type Requests } from "./forge.ts";
import { parseRemote } from "./remote.ts";

/** It knows only the remote's own repository. Where the request goes is up to the command. */
export const custom = (context: Context, command: string, remoteUrl: string): Forge => ({
  async repository(path) {
    if (!path) return { id: remoteUrl, path: parseRemote(remoteUrl)?.path ?? [], url: remoteUrl, audience: "private" };
    throw new Failure("With a custom forge, mergeRequestCommand chooses the repository", {
      hint: "Leave out --repo and targetRepository.",
    });
  },
  requests: () => throughCommand(context, command, remoteUrl),
});

/** Runs the user's own shell line. The values reach it as variables, so no prompt is ever parsed by a shell. */
function throughCommand(context: Context, command: string, remoteUrl: string): Requests {
  const shell = context.platform === "win32" ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
  return {
    // Small enough for one variable on any system.
    limit: bytes(30_000),
    find: async () => [],
    async create({ head, base, title, body, draft }) {
      const values = {
        CONVTRACK_TITLE: title,
        CONVTRACK_BODY: body,
        CONVTRACK_HEAD: head,
        CONVTRACK_BASE: base,
        CONVTRACK_DRAFT: String(draft),
        CONVTRACK_REMOTE_URL: remoteUrl,
      };
      const child = Bun.spawn([...shell, command], {
        cwd: context.cwd,
        env: { ...context.env, ...values },
        stdin: Buffer.from(body),
        stderr: "pipe",
        timeout: 2 * MINUTE,
      });
      const [status, output, errors] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
      if (status !== 0) throw new Failure(`mergeRequestCommand exited with ${status}: ${excerpt(errors, 400)}`);
      return { url: output.match(/https?:\/\/[!-~]+/g)?.at(-1), base, body };
    },
    update: () => Promise.reject(new Error("A custom forge finds no request to update")),
  };
}
