/**
 * A build in which `process.platform` is `darwin`, so it takes every branch that it would on macOS: it never reads
 * /proc, and asks `/bin/ps` instead. The kernel, the disk, git and that `ps` are still this machine's.
 */
import { BYTECODE, compileConvtrack } from "../../build/compile.ts";
import { macosBinary } from "./sandbox.ts";

let compiled = "";

export const compileAsMacos = () =>
  (compiled ||= compileConvtrack(macosBinary, [...BYTECODE, "--define", 'process.platform="darwin"']));
