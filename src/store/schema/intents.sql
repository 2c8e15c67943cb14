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

-- The key of the session whose hand-off brief came with the prompt. The brief itself is not kept.
ALTER TABLE prompts ADD COLUMN resumes TEXT;
CREATE INDEX prompts_by_resumed ON prompts (resumes, session_id) WHERE resumes IS NOT NULL;

-- Turns whose brief may have quoted something that is forgotten, however many hand-offs back. The assistant's answer
-- to a brief tends to repeat it, as does its name for the session, so the store takes neither.
CREATE VIEW forgotten_briefs AS
  WITH RECURSIVE turns (id, session_id) AS (
    SELECT id, session_id FROM prompts WHERE resumes IN (SELECT session_key FROM forgotten)
    UNION SELECT prompts.id, prompts.session_id
    FROM turns JOIN sessions ON sessions.id = turns.session_id JOIN prompts ON resumes = sessions.key)
  SELECT * FROM turns;

CREATE TRIGGER reply_to_forgotten_brief BEFORE UPDATE OF reply ON prompts
WHEN new.resumes NOT NULL AND new.reply NOT NULL AND new.id IN (SELECT id FROM forgotten_briefs)
BEGIN SELECT RAISE(IGNORE); END;

CREATE TRIGGER remark_on_forgotten_brief BEFORE INSERT ON remarks
WHEN (SELECT resumes FROM prompts WHERE id = new.prompt_id) NOT NULL AND new.prompt_id IN (SELECT id FROM forgotten_briefs)
BEGIN SELECT RAISE(IGNORE); END;

CREATE TRIGGER title_from_forgotten_brief BEFORE UPDATE OF title ON sessions
WHEN new.title NOT NULL AND new.continues NOT NULL AND new.id IN (SELECT session_id FROM forgotten_briefs)
BEGIN SELECT RAISE(IGNORE); END;
