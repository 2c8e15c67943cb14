-- These find the edits that a person refused, and what they decided in mid-turn.
CREATE INDEX calls_failed_edits ON calls (target) WHERE failed AND kind = 'edit';
CREATE INDEX prompts_joining ON prompts (session_id, at) WHERE joins NOT NULL;

-- A file's context, as JSON, worked out ahead for the hook. It is filled only while `recall` is on.
CREATE TABLE prepared_contexts (
  checkout_id INTEGER NOT NULL REFERENCES checkouts ON DELETE CASCADE,
  path TEXT NOT NULL,
  -- Hashes of the file's content, and of what was known of its history.
  digest TEXT NOT NULL,
  basis TEXT NOT NULL,
  context TEXT NOT NULL,
  PRIMARY KEY (path, checkout_id)
);

-- A context may quote any session, so none outlives a forgotten prompt.
CREATE TRIGGER recalled_prompt_removed AFTER DELETE ON prompts BEGIN DELETE FROM prepared_contexts; END;
