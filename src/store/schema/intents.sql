-- Format 3: the facts that intents are derived from. A turn's last reply, which may propose, is `prompts.reply`.

-- The assistant's words within a turn. step: what it said just before it made edits. task: the entry of its task list that
-- it began, or the description of a subagent's task. plan: one that the person approved, in Markdown.
CREATE TABLE remarks (
  prompt_id INTEGER NOT NULL REFERENCES prompts ON DELETE CASCADE,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('step', 'task', 'plan')),
  text TEXT NOT NULL,
  -- The earlier turn that the words come from, which may be another session's. They are forgotten with it.
  source_id INTEGER REFERENCES prompts ON DELETE CASCADE,
  PRIMARY KEY (prompt_id, at, kind)
);
CREATE INDEX remarks_by_source ON remarks (source_id) WHERE source_id IS NOT NULL;

-- Set if the prompt began no turn, but joined one: it was typed meanwhile, answers a question, or refuses a call or a plan.
ALTER TABLE prompts ADD COLUMN joins TEXT CHECK (joins IN ('correction', 'answer', 'refusal', 'plan-refusal'));

-- The assistant's own name for the session.
ALTER TABLE sessions ADD COLUMN title TEXT;
-- The key of the session that made the plan with which this one opens, or that it otherwise goes on from.
ALTER TABLE sessions ADD COLUMN continues TEXT;
CREATE INDEX sessions_by_continued ON sessions (continues) WHERE continues IS NOT NULL;

-- The intent of each finished turn, as JSON, as the summary of a running session had it.
CREATE TABLE kept_intents (prompt_id INTEGER PRIMARY KEY, session_id INTEGER NOT NULL, intent TEXT NOT NULL);
CREATE INDEX kept_intents_by_session ON kept_intents (session_id);

-- An intent may quote any session, so none outlives a forgotten prompt.
CREATE TRIGGER quoted_prompt_removed AFTER DELETE ON prompts BEGIN DELETE FROM kept_intents; END;
