-- Format 3: the queue of jobs, and transcripts that are followed.

-- When `due_at` was set, if it lies ahead. A time in the future shows that the clock has been set back.
ALTER TABLE jobs ADD COLUMN postponed_at INTEGER;

-- JSON: the time of each file that its hooks depend on, as it was when they were last mended.
ALTER TABLE checkouts ADD COLUMN hook_files TEXT;

-- Events that a hook could not write down, which wait to be recovered from their session's transcript.
CREATE TABLE missed_events (
  -- That of the empty file which the hook left. record/missed.ts says what it holds.
  name TEXT PRIMARY KEY,
  session_key TEXT NOT NULL
) WITHOUT ROWID;

-- It holds a turn that no hook reported, although hooks reported turns before and after it. `import` takes it in.
ALTER TABLE transcripts ADD COLUMN has_gap INTEGER NOT NULL DEFAULT 0;

-- The impact of each file of a session, as its latest turn's summary had it. talk/ratings.ts says what the columns hold.
CREATE TABLE ratings (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  path TEXT NOT NULL,
  stamp TEXT NOT NULL,
  change TEXT,
  PRIMARY KEY (session_id, checkout_id, path)
) WITHOUT ROWID;

-- A rating names what a prompt wrote, so it must not outlive one that is forgotten.
CREATE TRIGGER prompt_removed AFTER DELETE ON prompts
BEGIN DELETE FROM ratings WHERE session_id = old.session_id; END;

-- For each checkout and assistant, how far the search for sessions that no hook reported has come.
CREATE TABLE watches (
  root TEXT NOT NULL,
  assistant TEXT NOT NULL,
  looked_at INTEGER NOT NULL,
  -- JSON: the folders and files of which one changes when there is more to find.
  paths TEXT NOT NULL,
  -- JSON: the files that could turn recording off, and were there. One that is deleted leaves no time of its own.
  switches TEXT NOT NULL,
  -- Recording is known to have been on from this time.
  on_since INTEGER NOT NULL,
  PRIMARY KEY (root, assistant)
) WITHOUT ROWID;

-- When a commit in a checkout was last made with recording turned off by a variable.
CREATE TABLE recording_off (root TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE missed_sessions (
  root TEXT NOT NULL,
  key TEXT NOT NULL,
  assistant TEXT NOT NULL,
  active_at INTEGER NOT NULL,
  -- The store has all that its transcript held at `active_at`.
  is_taken INTEGER NOT NULL,
  -- Its prompts and edits up to this time have been made to wait for a commit.
  taken_until INTEGER NOT NULL,
  PRIMARY KEY (root, key)
) WITHOUT ROWID;
