/** Starts `convtrack ui` in a sandbox's folder, and waits for its first line. */
export async function startUi(folder, ...args) {
  const options = typeof args.at(-1) === "object" ? args.pop() : {};
  const child = folder.spawn([folder.sandbox.binary, "ui", ...args], options);
  const address = await firstLine(child.stdout);
  if (!address) throw new Error(`ui exited with ${await child.exited}:\n${await child.stderr.text()}`);
  const stop = () => {
    child.kill();
    return child.exited;
  };
  return { address, child, stop, [Symbol.asyncDispose]: stop };
}

export async function firstLine(stream) {
  let text = "";
  for await (const chunk of stream.values({ preventCancel: true })) {
    text += Buffer.from(chunk);
    if (text.includes("\n")) break;
  }
  return text.split("\n")[0];
}
