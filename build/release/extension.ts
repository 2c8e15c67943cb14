/** Packs the VS Code extension. Run by itself, it writes `dist/convtrack.vsix`. */
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import manifest from "../../editors/vscode/package.json";
import { version } from "../../package.json";
import { projectRoot } from "../compile.ts";
import { extensionNotices, NOTICES } from "./notices.ts";

export const EXTENSION = "convtrack.vsix";

export async function packExtension(packagePath: string): Promise<string> {
  const source = join(projectRoot, "editors/vscode");
  const stage = mkdtempSync(join(tmpdir(), "convtrack-extension-"));
  try {
    const bundle = { target: "node", format: "cjs", minify: true } as const;
    await Bun.build({
      ...bundle,
      external: ["vscode"],
      entrypoints: [join(source, "src/extension.ts")],
      outdir: stage,
    });
    writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, version }));
    writeFileSync(join(stage, NOTICES), extensionNotices());
    copyFileSync(join(source, "README.md"), join(stage, "README.md"));
    copyFileSync(join(projectRoot, "LICENSE"), join(stage, "LICENSE"));
    mkdirSync(dirname(packagePath), { recursive: true });
    await createVSIX({ cwd: stage, packagePath, dependencies: false, allowMissingRepository: true });
    return packagePath;
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

if (import.meta.main) await packExtension(process.argv[2] ?? join(projectRoot, "dist", EXTENSION));
