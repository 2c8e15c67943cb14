-- Attribution lives in each repository's notes ref. These tables index it, and hold none of its text.

CREATE TABLE repositories (
  id INTEGER PRIMARY KEY,
  -- Git's common directory.
  path TEXT NOT NULL UNIQUE,
  -- The commit of the notes ref that `notes` and `noted_paths` describe.
  notes_tip TEXT,
  -- The last edit that `import` has matched, and the sum of the times of all up to it, which shows if they have changed.
  matched_edit INTEGER NOT NULL DEFAULT 0,
  matched_sum REAL NOT NULL DEFAULT 0
);

CREATE TABLE notes (
  repository_id INTEGER NOT NULL REFERENCES repositories,
  commit_id TEXT NOT NULL,
  blob_id TEXT NOT NULL,
  PRIMARY KEY (repository_id, commit_id)
) WITHOUT ROWID;

CREATE TABLE noted_paths (
  repository_id INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  path TEXT NOT NULL,
  -- The latest time that the note speaks of.
  at INTEGER NOT NULL,
  PRIMARY KEY (repository_id, commit_id, path),
  FOREIGN KEY (repository_id, commit_id) REFERENCES notes ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX noted_paths_by_path ON noted_paths (repository_id, path, at);

-- Commits whose lines have been matched, whether or not any was an assistant's.
CREATE TABLE examined (
  repository_id INTEGER NOT NULL REFERENCES repositories,
  commit_id TEXT NOT NULL,
  authored_at INTEGER NOT NULL,
  -- Of `authored_at`, in local time, such as 2027-01.
  month TEXT NOT NULL,
  added_lines INTEGER NOT NULL,
  -- seen: a hook reported it. bare: the same, with recording turned off, so it never gets a note.
  -- found: it was met later. stale: the same, and notes have arrived since, so it is worth another look.
  state TEXT NOT NULL CHECK (state IN ('seen', 'bare', 'found', 'stale')),
  -- A later commit holds the same work, so totals leave this one out.
  superseded INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (repository_id, commit_id)
) WITHOUT ROWID;

-- What each note credits, for totals.
CREATE TABLE credits (
  repository_id INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  assistant TEXT NOT NULL,
  model TEXT,
  lines INTEGER NOT NULL,
  FOREIGN KEY (repository_id, commit_id) REFERENCES notes ON DELETE CASCADE
);
CREATE INDEX credits_by_commit ON credits (repository_id, commit_id);
