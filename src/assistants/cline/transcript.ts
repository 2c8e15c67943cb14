import { toCall } from "../claude/tools.ts";
import type { TranscriptFormat } from "../format.ts";

export const cline: TranscriptFormat = {
  recognises: () => false,
  describe: () => true,
  parser: () => ({ readRecord() {} }),
  toCall,
};
