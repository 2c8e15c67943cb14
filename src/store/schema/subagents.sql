-- The ids under which a session's subagents send their events, where those do not name the session.
CREATE TABLE subagents (
  key TEXT PRIMARY KEY,
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX subagents_by_session ON subagents (session_id);
