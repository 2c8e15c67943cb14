-- Where a session's turns were bound from `since` on: a fingerprint of the URL, or null while ingest was off.
-- A session that never met ingest has no row.
CREATE TABLE ingest_periods (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  since INTEGER NOT NULL,
  destination TEXT
);
CREATE INDEX ingest_periods_by_session ON ingest_periods (session_id);

-- One request's worth of a session, saved before it is sent.
CREATE TABLE ingest_parts (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  destination TEXT NOT NULL,
  -- `2`, or `2.1` once the endpoint has found part 2 too large.
  number TEXT NOT NULL,
  -- JSON: the digests of the messages that end in it, so that none is queued twice.
  digests TEXT NOT NULL,
  -- JSON; null once it is sent.
  content TEXT,
  state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'sent', 'refused', 'exhausted')),
  attempts INTEGER NOT NULL DEFAULT 0,
  due_at INTEGER NOT NULL DEFAULT 0,
  -- The endpoint asked for the wait until `due_at`, so its other parts wait too.
  throttled INTEGER NOT NULL DEFAULT 0,
  -- The endpoint has a failed job for this text, which would make it ignore a plain resend.
  reprocess INTEGER NOT NULL DEFAULT 0,
  trouble TEXT
);
CREATE INDEX ingest_parts_by_session ON ingest_parts (session_id, destination);
CREATE INDEX ingest_parts_unsent ON ingest_parts (id) WHERE state != 'sent';
