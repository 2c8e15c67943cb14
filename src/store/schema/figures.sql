-- Format 3: the AI share is worked out from the repository, and no longer from whatever has been examined.
DROP TABLE credits;
ALTER TABLE examined DROP COLUMN month;
ALTER TABLE examined DROP COLUMN added_lines;

-- What a commit adds: examine/additions.ts says what the columns hold.
CREATE TABLE additions (commit_id TEXT PRIMARY KEY, files TEXT NOT NULL, lines BLOB NOT NULL);

-- The commits that `stats` counts, as JSON, and a hash of all that they were worked out from.
ALTER TABLE repositories ADD COLUMN tally TEXT;
ALTER TABLE repositories ADD COLUMN tally_inputs TEXT;

-- A turn's tokens, summed only where no price list could tell them apart. model/billing.ts defines the columns.
CREATE TABLE tokens (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  -- Null if the turn is unknown or was forgotten: the session has spent them all the same.
  prompt_id INTEGER REFERENCES prompts ON DELETE SET NULL,
  -- Of the first request. The others are in the same quarter of an hour.
  at INTEGER NOT NULL,
  -- With the session, these name the row of `activity` that counts them.
  day TEXT NOT NULL,
  model TEXT NOT NULL,
  mode TEXT,
  context INTEGER NOT NULL DEFAULT 0,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  cache_write_1h INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tokens_by_session ON tokens (session_id, day, model);
CREATE INDEX tokens_by_prompt ON tokens (prompt_id);

INSERT INTO tokens (session_id, at, day, model, input, output, cache_read, cache_write)
  SELECT session_id, unixepoch(day, '12 hours') * 1000, day, model, input, output, cache_read, cache_write
  FROM activity WHERE input + output + cache_read + cache_write > 0;

-- What the row's `tokens` come to under the prices whose hash is `priced_by`, which is 0 when they have changed since.
ALTER TABLE activity ADD COLUMN cost_usd REAL;
ALTER TABLE activity ADD COLUMN unpriced INTEGER NOT NULL DEFAULT 0;
ALTER TABLE activity ADD COLUMN priced_by INTEGER NOT NULL DEFAULT 0;
CREATE INDEX activity_by_prices ON activity (priced_by);

-- In the order in which `stats` groups them.
DROP INDEX activity_by_month;
CREATE INDEX activity_by_day ON activity (
  day, assistant, model, prompts, input, output, cache_read, cache_write, cost_usd, unpriced
);

-- The sums of `activity` over the days before `until`, as JSON. `repository` is empty for those of all sessions.
-- `part` says how usage/stats-activity.ts has divided each day.
CREATE TABLE past_days (repository TEXT, part TEXT, until TEXT NOT NULL, cells TEXT NOT NULL, PRIMARY KEY (repository, part));
CREATE TRIGGER day_added AFTER INSERT ON activity BEGIN UPDATE past_days SET until = new.day WHERE until > new.day; END;
CREATE TRIGGER day_changed AFTER UPDATE ON activity BEGIN UPDATE past_days SET until = new.day WHERE until > new.day; END;
CREATE TRIGGER day_removed AFTER DELETE ON activity BEGIN DELETE FROM past_days WHERE until > old.day; END;
CREATE TRIGGER days_visited AFTER INSERT ON visits
BEGIN DELETE FROM past_days WHERE until > (SELECT min(day) FROM activity WHERE session_id = new.session_id); END;
CREATE TRIGGER days_switched AFTER UPDATE OF branch ON visits WHEN old.branch IS NOT new.branch
BEGIN DELETE FROM past_days WHERE part = 'place' AND until > (SELECT min(day) FROM activity WHERE session_id = new.session_id); END;
CREATE TRIGGER days_unvisited AFTER DELETE ON visits BEGIN DELETE FROM past_days; END;
CREATE TRIGGER days_moved AFTER UPDATE OF repository ON checkouts
WHEN old.repository != new.repository BEGIN DELETE FROM past_days; END;

-- These find when recording began, and the few calls and edits that tie a session to a commit without adding a line.
CREATE INDEX sessions_by_start ON sessions (started_at);
CREATE INDEX calls_committing ON calls (session_id, at) WHERE commits;
CREATE INDEX edits_removing ON edits (session_id) WHERE type IN ('delete', 'move');

-- Finds where a new file was moved from, without reading its other edits.
CREATE INDEX edits_moving ON edits (checkout_id, path, at) WHERE from_path NOT NULL;

-- Finds the first note, and whether any is of a given time, without reading them all.
CREATE INDEX noted_paths_by_time ON noted_paths (repository_id, at);

-- Kept for as long as the hash of their `inputs` holds, as JSON: the prompts that belong to a commit, and what all cost.
CREATE TABLE commit_prompts (
  repository_id INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
  commit_id TEXT NOT NULL,
  inputs TEXT NOT NULL,
  prompts TEXT NOT NULL,
  PRIMARY KEY (repository_id, commit_id)
) WITHOUT ROWID;
CREATE TABLE ledgers (
  repository_id INTEGER PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
  inputs TEXT NOT NULL,
  ledger TEXT NOT NULL
);
