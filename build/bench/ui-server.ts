import type { Bench } from "./harness.ts";

export async function startUi(bench: Bench, cwd: string) {
  const server = Bun.spawn([bench.binary, "ui", "--no-open"], { cwd, env: bench.env });
  const { value } = await server.stdout.getReader().read();
  const address = new TextDecoder().decode(value).trim();
  return {
    /** Returns the milliseconds that it took. */
    async get(path: string): Promise<number> {
      const began = performance.now();
      const response = await fetch(address + path);
      const text = await response.text();
      if (!response.ok) throw new Error(`${path} failed: ${text}`);
      return performance.now() - began;
    },
    async [Symbol.asyncDispose]() {
      server.kill();
      await server.exited;
    },
  };
}
