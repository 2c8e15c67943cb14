-- Times are milliseconds since the epoch. All users' text is redacted before it gets here.

-- One work tree. Linked worktrees have the same `repository`, which is git's common directory.
CREATE TABLE checkouts (
  id INTEGER PRIMARY KEY,
  root TEXT NOT NULL UNIQUE,
  repository TEXT NOT NULL,
  -- When its dirty files were last looked at, and the size that HEAD's reflog had then.
  scanned_at INTEGER,
  scanned_reflog INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX checkouts_by_repository ON checkouts (repository);

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY,
  -- The assistant's id for it, which is the one that users see.
  key TEXT NOT NULL UNIQUE,
  assistant TEXT NOT NULL,
  origin TEXT NOT NULL CHECK (origin IN ('hook', 'generic', 'monitor', 'library', 'import')),
  cwd TEXT NOT NULL,
  transcript_path TEXT,
  model TEXT,
  -- A script, not a person, was giving the prompts.
  automated INTEGER NOT NULL DEFAULT 0,
  -- The settings in the environment of its latest event, as JSON.
  variables TEXT NOT NULL DEFAULT '{}',
  started_at INTEGER NOT NULL,
  active_at INTEGER NOT NULL,
  -- When it ends for want of an event.
  idle_at INTEGER,
  ended_at INTEGER,
  end_reason TEXT
);
CREATE INDEX sessions_by_activity ON sessions (active_at);
CREATE INDEX sessions_open ON sessions (idle_at) WHERE ended_at IS NULL;

-- Where a session worked: the checkout that it ran in, and each one that it edited.
CREATE TABLE visits (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  branch TEXT,
  active_at INTEGER NOT NULL,
  PRIMARY KEY (session_id, checkout_id)
) WITHOUT ROWID;
CREATE INDEX visits_by_checkout ON visits (checkout_id, active_at);

CREATE TABLE prompts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  -- The assistant's id for the turn.
  turn_key TEXT,
  at INTEGER NOT NULL,
  text TEXT NOT NULL,
  -- The assistant's last message of the turn.
  reply TEXT,
  model TEXT
);
CREATE INDEX prompts_by_session ON prompts (session_id, at);

-- A stretch of time in which the assistant worked on a prompt. A finished background task starts another for the same one.
CREATE TABLE spans (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  prompt_id INTEGER REFERENCES prompts ON DELETE CASCADE,
  turn_key TEXT,
  started_at INTEGER NOT NULL,
  active_at INTEGER NOT NULL,
  ended_at INTEGER,
  -- An event ended it, rather than the next prompt.
  stopped INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX spans_by_session ON spans (session_id, started_at);
CREATE INDEX spans_by_prompt ON spans (prompt_id);

CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  prompt_id INTEGER REFERENCES prompts ON DELETE CASCADE,
  -- The assistant's id for the call.
  key TEXT,
  started_at INTEGER NOT NULL,
  -- The assistant said how long it took. Otherwise `started_at` is only the time of the event before it.
  timed INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  tool TEXT NOT NULL,
  kind TEXT NOT NULL,
  -- A shell call's command, or the absolute path of an edit or a read.
  target TEXT,
  failed INTEGER NOT NULL
);
CREATE INDEX calls_by_session ON calls (session_id, at);
CREATE INDEX calls_by_prompt ON calls (prompt_id);

-- What a session did to a file. When the old text is known, a row holds one hunk with its context, not the whole file.
CREATE TABLE edits (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  prompt_id INTEGER REFERENCES prompts ON DELETE CASCADE,
  checkout_id INTEGER REFERENCES checkouts,
  -- Relative to the checkout; absolute if there is none.
  path TEXT NOT NULL,
  at INTEGER NOT NULL,
  type TEXT NOT NULL CHECK (type IN ('replace', 'write', 'delete', 'move')),
  -- exact: an edit tool's text. inferred: it changed during a shell call, or under `monitor`.
  -- timing: it changed during the turn, which is enough to carry a prompt but credits no line.
  evidence TEXT NOT NULL CHECK (evidence IN ('exact', 'inferred', 'timing')),
  -- 1 until a commit has taken all of it, or it has expired. Never set on an imported edit.
  open INTEGER NOT NULL,
  -- The latest commit that took any of it.
  commit_id TEXT,
  from_path TEXT,
  before TEXT,
  after TEXT
);
CREATE INDEX edits_by_path ON edits (checkout_id, path, at);
CREATE INDEX edits_by_session ON edits (session_id, path);
CREATE INDEX edits_by_prompt ON edits (prompt_id);
CREATE INDEX edits_by_commit ON edits (commit_id) WHERE commit_id IS NOT NULL;
CREATE INDEX edits_open ON edits (checkout_id, path) WHERE open;

-- Prompts that wait for a commit in a checkout.
CREATE TABLE pending (
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  prompt_id INTEGER NOT NULL REFERENCES prompts ON DELETE CASCADE,
  PRIMARY KEY (prompt_id, checkout_id)
) WITHOUT ROWID;

-- Recent commits that have been dealt with. `parent` is null if we do not know it.
CREATE TABLE commits (
  id TEXT PRIMARY KEY,
  parent TEXT,
  at INTEGER NOT NULL
) WITHOUT ROWID;

-- The prompts that a commit carried. The id follows the commit through amends and rebases.
CREATE TABLE carried (
  commit_id TEXT NOT NULL,
  prompt_id INTEGER NOT NULL REFERENCES prompts ON DELETE CASCADE,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  at INTEGER NOT NULL,
  -- It was only repeated from an earlier commit of the same batch.
  repeated INTEGER NOT NULL,
  -- The user kept the block out of the message, so nothing else may publish the prompt for this commit.
  withheld INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (commit_id, prompt_id)
) WITHOUT ROWID;
CREATE INDEX carried_by_prompt ON carried (prompt_id);
CREATE INDEX carried_by_time ON carried (checkout_id, at);

-- A checkout's dirty files as they were at its last scan. `text` is null if the file is missing, binary or too large.
CREATE TABLE snapshots (
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  path TEXT NOT NULL,
  -- Size and times. Empty if the file was clean: its text is then that in `base_commit`.
  stamp TEXT NOT NULL,
  base_commit TEXT,
  -- Set if a commit has taken the file since, in mid-turn.
  commit_id TEXT,
  -- Set while a change to the file waits for an owner: the time at which `text` was last known to be right.
  held_since INTEGER,
  text TEXT,
  PRIMARY KEY (checkout_id, path)
);

-- A file as it was before a session first changed it: `text` if it was dirty, else its content in `commit_id`.
CREATE TABLE bases (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  path TEXT NOT NULL,
  commit_id TEXT,
  -- It differed from `commit_id` by work that was not the session's.
  dirty INTEGER NOT NULL,
  text TEXT,
  PRIMARY KEY (session_id, checkout_id, path)
);

-- Inbox files and events that have been taken in, so that none is taken twice.
CREATE TABLE receipts (
  digest TEXT PRIMARY KEY,
  at INTEGER NOT NULL,
  -- JSON, for a hook that waits to hear what became of its event.
  outcome TEXT
) WITHOUT ROWID;

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  -- JSON.
  subject TEXT NOT NULL,
  session_id INTEGER REFERENCES sessions ON DELETE CASCADE,
  checkout_id INTEGER REFERENCES checkouts,
  due_at INTEGER NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  -- Why it last failed, or is being held.
  trouble TEXT,
  UNIQUE (kind, subject)
);
