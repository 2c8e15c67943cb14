/** The rows of the core tables. `schema/core.sql` says what each column means. */

import type { Assistant } from "../model/assistant.ts";
import type { Call, Edit } from "../model/call.ts";
import type { Decision } from "../model/intent.ts";

export interface CheckoutRow {
  id: number;
  root: string;
  repository: string;
  scanned_at: number | null;
  scanned_reflog: number;
  identity: string | null;
  first_entry?: string | null;
}

export type SessionOrigin = "hook" | "generic" | "monitor" | "library" | "import";

export interface SessionRow {
  id: number;
  key: string;
  assistant: Assistant;
  origin: SessionOrigin;
  cwd: string;
  transcript_path: string | null;
  model: string | null;
  automated: 0 | 1;
  variables: string;
  started_at: number;
  active_at: number;
  idle_at: number | null;
  ended_at: number | null;
  end_reason: string | null;
  title: string | null;
  continues: string | null;
}

export interface PromptRow {
  id: number;
  session_id: number;
  turn_key: string | null;
  at: number;
  text: string;
  reply: string | null;
  model: string | null;
  joins: Decision["kind"] | null;
  resumes: string | null;
}

export interface RemarkRow {
  prompt_id: number;
  at: number;
  kind: "step" | "task" | "plan";
  text: string;
  source_id: number | null;
}

export interface SpanRow {
  id: number;
  session_id: number;
  prompt_id: number | null;
  turn_key: string | null;
  started_at: number;
  active_at: number;
  ended_at: number | null;
}

export interface CallRow {
  id: number;
  session_id: number;
  prompt_id: number | null;
  key: string | null;
  started_at: number;
  timed: 0 | 1;
  at: number;
  tool: string;
  kind: Call["kind"];
  target: string | null;
  failed: 0 | 1;
  writes: string | null;
  commits: 0 | 1;
}

export type Evidence = "exact" | "inferred" | "indirect";

export interface EditRow {
  id: number;
  session_id: number;
  prompt_id: number | null;
  checkout_id: number | null;
  path: string;
  at: number;
  type: Edit["type"];
  evidence: Evidence;
  open: 0 | 1;
  commit_id: string | null;
  from_path: string | null;
  before: string | null;
  after: string | null;
}
