import { afterAll, setDefaultTimeout } from "bun:test";
import { compileConvtrack } from "../../build/compile.ts";
import { removeSandboxes } from "./sandbox.ts";

setDefaultTimeout(60_000);
compileConvtrack();
afterAll(removeSandboxes);
