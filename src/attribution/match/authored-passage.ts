import type { EditRow } from "../../store/rows.ts";
import { type Author, type LineEvidence, MARGIN, type Range } from "../notes/note.ts";
import { type Passage, passageOfKeys } from "./passage.ts";

export type CreditableEdit = EditRow & { evidence: LineEvidence; after: string };

/** A passage, with who wrote it and when. It comes from a recorded edit, or from the note of another commit. */
export interface AuthoredPassage {
  passage: Passage;
  author: Author;
  evidence: LineEvidence;
  /** When it was written. */
  at: number;
  /** It is a whole file whose earlier text is not known for certain, so it may repeat lines that it did not write. */
  lacksOldText: boolean;
  /** What the note that it comes from says of it. */
  intent?: Range["intent"];
  edit?: CreditableEdit;
  /** The commit whose note it comes from, and how many lines that note credits. */
  note?: { commit: string; lines: number };
}

export const passageOfRange = ({ keys }: Range): Passage => passageOfKeys(keys, MARGIN);
