-- Format 3: conversation branches.

-- The files that a session changed, but that its branch did not take when it last ended.
CREATE TABLE left_out (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  path TEXT NOT NULL,
  reason TEXT NOT NULL CHECK (reason IN ('secret', 'size', 'person', 'filter')),
  PRIMARY KEY (checkout_id, session_id, path)
) WITHOUT ROWID;

-- Summaries used to be hidden from git alone.
INSERT INTO jobs (kind, subject, checkout_id, due_at)
SELECT 'hide summaries', json_object('checkout', id), id, 0 FROM checkouts;
