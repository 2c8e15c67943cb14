import { afterAll, setDefaultTimeout } from "bun:test";
import { compileConvtrack } from "../../build/compile.ts";
import { compileAsMacos } from "./macos.ts";
import { binary, macosBinary, removeSandboxes } from "./sandbox.ts";

setDefaultTimeout(60_000);
if (binary === macosBinary) compileAsMacos();
else compileConvtrack();
// There are thousands, which a busy disk takes minutes to remove.
afterAll(removeSandboxes, 30 * 60_000);
