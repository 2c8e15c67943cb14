-- The titles of a turn's edits, as JSON by each edit's time. They hold while `basis`, a hash of what they rest on, does.
CREATE TABLE kept_titles (prompt_id INTEGER PRIMARY KEY, basis TEXT NOT NULL, titles TEXT NOT NULL);

-- A title may quote any session, so none outlives a forgotten prompt.
CREATE TRIGGER titled_prompt_removed AFTER DELETE ON prompts BEGIN DELETE FROM kept_titles; END;
