-- Format 3: what `stats --survival` has worked out. All of it can be worked out again.

-- Where a commit's lines stood in its parents, as JSON: paths and numbers, and no text.
CREATE TABLE line_sources (commit_id TEXT PRIMARY KEY, sources TEXT NOT NULL);

-- How many lines an edit wrote.
CREATE TABLE written_lines (
  edit_id INTEGER PRIMARY KEY REFERENCES edits ON DELETE CASCADE,
  lines INTEGER NOT NULL
);

-- usage/survival/fates.ts says what the JSON holds.
CREATE TABLE survival (
  repository_id INTEGER PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
  -- The `tally_inputs` that it was worked out from.
  followed_inputs TEXT,
  followed TEXT NOT NULL,
  written_revision INTEGER NOT NULL,
  written TEXT NOT NULL,
  -- How many lines commits hold of each prompt, so that a new edit does not mean following them all again.
  credited TEXT NOT NULL
);

-- Goes up whenever the lines written, or whose they are, may have changed.
CREATE TABLE writing (revision INTEGER NOT NULL);
INSERT INTO writing VALUES (0);
CREATE TRIGGER writing_added AFTER INSERT ON edits BEGIN UPDATE writing SET revision = revision + 1; END;
CREATE TRIGGER writing_removed AFTER DELETE ON edits BEGIN UPDATE writing SET revision = revision + 1; END;
CREATE TRIGGER writing_changed AFTER UPDATE OF prompt_id, checkout_id, path, at, evidence, superseded_by, before ON edits
BEGIN
  UPDATE writing SET revision = revision + 1;
  DELETE FROM written_lines WHERE edit_id = new.id;
END;
CREATE TRIGGER writing_prompt_changed AFTER UPDATE OF model, at ON prompts
WHEN (old.model, old.at) IS NOT (new.model, new.at) BEGIN UPDATE writing SET revision = revision + 1; END;
CREATE TRIGGER writing_session_changed AFTER UPDATE OF model ON sessions
WHEN old.model IS NOT new.model BEGIN UPDATE writing SET revision = revision + 1; END;
