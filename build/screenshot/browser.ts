import { type Browser, chromium } from "playwright-core";

/** The Chromium on PATH, kept from calling home. */
export function launchChromium(): Promise<Browser> {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"].map((name) => Bun.which(name)).find(Boolean);
  if (!executablePath) throw new Error("Chromium is not on PATH. Debian's package is `chromium`.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
