-- The name of a session's summary and branch: the time at which it started, made unique.
CREATE TABLE conversations (
  session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  id TEXT NOT NULL UNIQUE,
  -- The time of the latest prompt, call or edit that an end of the session has dealt with.
  concluded INTEGER
);

-- Conversation branches. A row outlives a forgotten session, so that its branch is still cleared away.
CREATE TABLE branches (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  repository TEXT NOT NULL,
  name TEXT NOT NULL,
  session_id INTEGER REFERENCES sessions ON DELETE SET NULL,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  -- The commit that it starts from; null in a repository that had none.
  base TEXT,
  -- The latest commit of the session's changes, and where convtrack left the branch.
  work TEXT,
  tip TEXT NOT NULL,
  built_at INTEGER NOT NULL,
  -- A JSON list of the paths in its commits that also hold edits which are not the session's.
  mixed TEXT NOT NULL,
  pushed INTEGER NOT NULL DEFAULT 0,
  url TEXT,
  UNIQUE (repository, name)
);
CREATE INDEX branches_by_session ON branches (session_id);

-- Forges that have asked to be left alone until a time, by the remote's host.
CREATE TABLE forge_waits (
  host TEXT PRIMARY KEY,
  until INTEGER NOT NULL
) WITHOUT ROWID;
