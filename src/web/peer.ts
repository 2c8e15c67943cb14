import type { Context } from "../system/context.ts";
import { readText } from "../system/files.ts";

const hex = (port = 0): string => port.toString(16).toUpperCase().padStart(4, "0");

/** The users who hold the client's end of a connection, by a table in the form of Linux's `/proc/net/tcp`. */
export const ownersOf = (table: string, clientPort?: number, serverPort?: number): number[] =>
  table.split("\n").flatMap((line) => {
    const [, local, remote, , , , , user] = line.trim().split(/\s+/);
    return local?.endsWith(`:${hex(clientPort)}`) && remote?.endsWith(`:${hex(serverPort)}`) ? Number(user) : [];
  });

/**
 * On Linux anyone can read the browser's command line, and might use its ticket first. Root is let in: it could read
 * the key anyway, and it relays WSL's connections.
 */
export function isAnotherUsers({ platform }: Context, clientPort?: number, serverPort?: number): boolean {
  if (platform !== "linux") return false;
  const table = ["tcp", "tcp6"].map((name) => readText(`/proc/net/${name}`) ?? "").join("\n");
  return ownersOf(table, clientPort, serverPort).some((user) => user !== 0 && user !== process.getuid?.());
}
