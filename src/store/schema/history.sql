-- One entry for each prompt. search/search-index.ts says what its rowid and `scope` hold.
CREATE VIRTUAL TABLE search_index USING fts5 (
  prompt, reply, paths, scope,
  tokenize = 'porter unicode61 remove_diacritics 2', columnsize = 0
);

-- The same entries with the prompt alone. Proving a phrase of common words rare takes a pass over all their
-- occurrences, and replies would make that several times longer.
CREATE VIRTUAL TABLE prompt_index USING fts5 (
  prompt, scope,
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
  -- A copy of the session's, which saves `stats` from reading that table.
  assistant TEXT NOT NULL,
  prompts INTEGER NOT NULL DEFAULT 0,
  input INTEGER NOT NULL DEFAULT 0,
  output INTEGER NOT NULL DEFAULT 0,
  cache_read INTEGER NOT NULL DEFAULT 0,
  cache_write INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (session_id, day, model)
) WITHOUT ROWID;
-- In the order in which `stats` groups them.
CREATE INDEX activity_by_month ON activity (
  assistant, model, substr(day, 1, 7), prompts, input, output, cache_read, cache_write
);

-- How far each transcript has been read.
CREATE TABLE transcripts (
  path TEXT PRIMARY KEY,
  -- Null if the file is no transcript. For a subagent's file, the session that started it.
  session_key TEXT,
  branch TEXT,
  -- Its size and time when `import` last read it. Null if the background job, which skips older turns, has since.
  stamp TEXT,
  bookmark TEXT,
  -- Its size at the last reading, unless that left something to be decided later.
  settled_size INTEGER
) WITHOUT ROWID;
CREATE INDEX transcripts_by_session ON transcripts (session_key);

-- Transcript items that have been dealt with, by a hash of their id. These rows outlive `forget`, so that no copy of
-- an item comes back through a fork.
CREATE TABLE taken (
  item INTEGER PRIMARY KEY,
  -- A hash of the key of the session that had it first.
  session INTEGER NOT NULL,
  -- For a prompt, the id of its row, which may since have been forgotten. For usage, the tokens counted so far.
  prompt_id INTEGER,
  input INTEGER,
  output INTEGER,
  cache_read INTEGER,
  cache_write INTEGER
);
CREATE INDEX taken_by_prompt ON taken (prompt_id) WHERE prompt_id IS NOT NULL;

-- Rows for `taken` that wait to be filed, as JSON: those of one transaction in each.
CREATE TABLE taken_journal (id INTEGER PRIMARY KEY, entries TEXT NOT NULL);

-- What must not be taken from a transcript: a session up to `at` or, with `digest`, the one prompt typed then.
CREATE TABLE forgotten (
  session_key TEXT NOT NULL,
  at INTEGER NOT NULL,
  -- 16 bits of a hash: enough to tell a prompt from its neighbours, and too few to confirm a guess at it.
  digest INTEGER
);
CREATE INDEX forgotten_by_session ON forgotten (session_key, at);

-- Sessions that `import` has added to, and has yet to match to repositories and their commits.
CREATE TABLE unmatched (session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE);

-- Repositories that have been matched to all that was imported, with a hash of their branches and tags at the time.
CREATE TABLE matched (repository TEXT PRIMARY KEY, tips TEXT NOT NULL) WITHOUT ROWID;
