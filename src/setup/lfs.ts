/**
 * Git LFS installs a hook only where there is none, a blank one or its own, and judges by the first 1,024 bytes. So
 * our lines come after those. It overwrites a hook that then seems blank, and the watcher adds our lines to its own.
 */

export const LFS_PADDING = `${" ".repeat(1024)}\n`;

/** A hook that begins with blanks has no `#!`. Git then gives it to `sh`, except on Windows. */
export const isWantedByLfs = (platform: string, hook: string): boolean =>
  platform !== "win32" && ["pre-push", "post-checkout", "post-commit", "post-merge"].includes(hook);

/** Whether a hook is as some version of Git LFS wrote it. */
export const isLfsHook = (text: string): boolean =>
  /^#!\/bin\/sh\ncommand -v git-lfs .*\ngit lfs [a-z-]+ "\$@"\n$/.test(text);
