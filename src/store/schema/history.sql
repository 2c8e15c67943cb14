-- One entry for each prompt. history/search-index.ts says what its rowid and `scope` hold.
CREATE VIRTUAL TABLE search_index USING fts5 (
  prompt, reply, paths, scope,
  tokenize = 'porter unicode61 remove_diacritics 2', columnsize = 0
);

-- Prompts that `search_index` and `activity` are behind on. Hooks only note them here, since indexing is slow.
CREATE TABLE stale_prompts (prompt_id INTEGER PRIMARY KEY REFERENCES prompts ON DELETE CASCADE);

CREATE TRIGGER prompt_added AFTER INSERT ON prompts
BEGIN INSERT INTO stale_prompts VALUES (new.id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER prompt_changed AFTER UPDATE OF text, reply, model ON prompts
BEGIN INSERT INTO stale_prompts VALUES (new.id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER edit_added AFTER INSERT ON edits WHEN new.prompt_id IS NOT NULL
BEGIN INSERT INTO stale_prompts VALUES (new.prompt_id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER visit_added AFTER INSERT ON visits
BEGIN INSERT INTO stale_prompts SELECT id FROM prompts WHERE session_id = new.session_id ON CONFLICT DO NOTHING; END;

-- A session's totals for one local day (2027-01-02) and model ('' if unknown).
CREATE TABLE activity (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  day TEXT NOT NULL,
  model TEXT NOT NULL,
  prompts INTEGER NOT NULL DEFAULT 0,
  input INTEGER NOT NULL DEFAULT 0,
  output INTEGER NOT NULL DEFAULT 0,
  cache_read INTEGER NOT NULL DEFAULT 0,
  cache_write INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (session_id, day, model)
) WITHOUT ROWID;

-- How far each transcript has been read.
CREATE TABLE transcripts (
  path TEXT PRIMARY KEY,
  session_key TEXT,
  -- Its size and time when `import` last read it to the end. Null if only the background job has read it.
  stamp TEXT,
  -- The prompt at which the next read begins: its place in the file, and the hash of its id.
  resume_offset INTEGER NOT NULL DEFAULT 0,
  resume_item INTEGER
) WITHOUT ROWID;
CREATE INDEX transcripts_by_session ON transcripts (session_key);

-- Transcript items that have been dealt with, by a hash of their id. These rows outlive `forget`, so that no copy of
-- an item comes back through a fork.
CREATE TABLE taken (
  item INTEGER PRIMARY KEY,
  -- For a prompt, the id of its row, which may since have been forgotten. For usage, the output tokens counted.
  prompt_id INTEGER,
  output INTEGER
);
CREATE INDEX taken_by_prompt ON taken (prompt_id) WHERE prompt_id IS NOT NULL;

-- What `forget` removed: a session as far as `until`, or with `digest` (a short hash of its text) one prompt.
CREATE TABLE forgotten (
  session_key TEXT NOT NULL,
  until INTEGER NOT NULL,
  digest INTEGER
);
CREATE INDEX forgotten_by_session ON forgotten (session_key);

-- The state of a repository and of the store when `import` last matched the one to the other.
CREATE TABLE imports (
  repository TEXT PRIMARY KEY,
  state TEXT NOT NULL
) WITHOUT ROWID;
