import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../build/compile.ts";
import { findTool } from "../support/sandbox.ts";

export const lacksCurl = !findTool("curl") && !process.env.CI;

const PLATFORMS = ["linux", "darwin", "windows"].flatMap((os) =>
  ["x64", "arm64", "x64-musl", "arm64-musl"].map((cpu) => `${os}-${cpu}`),
);

/** Serves a folder's files on loopback. */
export function serveFolder(folder) {
  const fetch = (request) => {
    const name = new URL(request.url).pathname.slice(1);
    return folder.has(name) ? new Response(Bun.file(folder.file(name))) : new Response("", { status: 404 });
  };
  return Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
}

/** A release whose "binaries" are the shell script that `script` gives for each platform. */
export function scriptRelease(sandbox, script) {
  const folder = sandbox.folder("release");
  const sums = PLATFORMS.map((platform) => {
    const [archive, program] = [`convtrack-${platform}.tar.gz`, `convtrack${platform[0] === "w" ? ".exe" : ""}`];
    folder.write({ [program]: `#!/bin/sh\n${script(platform)}\n` }).exec(["tar", "-czf", archive, program]);
    return `${Bun.SHA256.hash(readFileSync(folder.file(archive)), "hex")}  ${archive}\n`;
  });
  return folder.write({ SHA256SUMS: sums.join(""), "install.sh": readFileSync(join(projectRoot, "install.sh")) });
}
