import { chmodSync } from "node:fs";
import { code } from "../history/claude-transcript.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

export const REQUEST = "Round the tax on each invoice line to whole cents";

/** A repository with hooks, whose PATH has programs that only tell how they were started, and show any brief. */
export function shopWith(...programs) {
  const sandbox = new Sandbox();
  const bin = sandbox.folder("bin");
  sandbox.env.PATH = `${bin.path}:${sandbox.env.PATH}`;
  const shop = sandbox.repo();
  shop.convtrack("init", "--assistant", "claude");
  for (const name of programs) addProgram(bin, name);
  return shop;
}

export function addProgram(folder, name) {
  const briefs = `${folder.sandbox.data}/briefs`;
  const script = `printf '%s\\0' "\${0##*/}" "$(pwd)" "$(ls -ld ${briefs} ${briefs}/* 2>/dev/null | cut -c1-10)" "$(cat ${briefs}/* 2>/dev/null)" "$@"`;
  folder.write({ [name]: `#!/bin/sh\n${script}\nexit \${STATUS:-0}\n` });
  chmodSync(folder.file(name), 0o755);
}

export function started({ stdout }) {
  const [program, folder, modes, brief, ...args] = stdout.split("\0").slice(0, -1);
  return { program, folder, modes, brief, args };
}

/** A session that has done half of its work. */
export const begun = (shop, options) =>
  new ClaudeSession(shop, options).prompt(REQUEST).write("tax.ts", code("tax")).stop("The totals are left to do.");

export const briefOf = (shop, { id }) => shop.convtrack("resume", id, "--print").stdout;
