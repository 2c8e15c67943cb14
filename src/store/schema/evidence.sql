-- Format 3: evidence.
CREATE INDEX edits_open_by_session ON edits (session_id, checkout_id) WHERE open;
