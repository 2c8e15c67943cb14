import { binary } from "./sandbox.ts";

/** Runs the compiled binary at a terminal, and returns what appears there, without colours. */
export async function atTerminal(folder, args, { columns = 80, env } = {}) {
  const chunks = [];
  const closed = Promise.withResolvers();
  const child = Bun.spawn([binary, ...args], {
    cwd: folder.path,
    env: { ...folder.sandbox.env, TERM: "xterm", PAGER: "cat", ...env },
    terminal: { cols: columns, rows: 24, data: (_, bytes) => chunks.push(Buffer.from(bytes)), exit: closed.resolve },
  });
  const status = await child.exited;
  await closed.promise;
  return { status, screen: Bun.stripANSI(Buffer.concat(chunks).toString()).replaceAll("\r\n", "\n") };
}
