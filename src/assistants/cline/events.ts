import type { Readers } from "../payload.ts";

export const events: Readers = {};
