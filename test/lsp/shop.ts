import { chmodSync } from "node:fs";
import { shop } from "../support/shop.ts";

export const ASKED = "Retry the upload three times before giving up";
export const OWN = "export const timeout = 30;\n";
export const WRITTEN = "export const uploadRetries = 3;\nexport const retryDelayMs = 250;\n";

/** In upload.ts, a person wrote line 1 and an assistant lines 2 and 3. */
export function uploadShop({ prompt = ASKED, subject = "Retry uploads", ...options } = {}) {
  const made = shop({ files: { "upload.ts": OWN }, ...options });
  made.session
    .prompt(prompt)
    .edit("upload.ts", OWN, OWN + WRITTEN)
    .stop();
  const commit = made.repo.commit(subject).slice(0, 8);
  made.repo.flush();
  return { ...made, commit };
}

export function script(folder, name, body) {
  folder.write({ [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(folder.file(name), 0o755);
  return folder.file(name);
}

/** Gives a sandbox a browser, and returns what reads the last link that it was given. */
export function fakeBrowser(sandbox) {
  const folder = sandbox.folder("browser");
  sandbox.env.BROWSER = script(folder, "open", `echo "$1" >${folder.file("link")}`);
  return () => folder.has("link") && folder.read("link").trim();
}

/** Waits for a truthy answer. */
export async function until(look) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await Bun.sleep(25)) {
    const seen = await look();
    if (seen) return seen;
  }
  throw new Error(`Gave up waiting for ${look}`);
}

export const isServed = (link) =>
  fetch(new URL(link).origin).then(
    () => true,
    () => false,
  );
