-- Format 3: prompts that a commit carried before the store had them.

-- A commit that is decided from a copy of the store also reads what was said in the running turn. The store learns of
-- that only from the transcript, and these rows wait until it does.
CREATE TABLE awaited_prompts (
  session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  prompt_at INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  checkout_id INTEGER NOT NULL REFERENCES checkouts,
  at INTEGER NOT NULL,
  withheld INTEGER NOT NULL
);
CREATE INDEX awaited_prompts_by_session ON awaited_prompts (session_id, prompt_at);

CREATE TRIGGER awaited_prompt_came AFTER INSERT ON pending
WHEN EXISTS (
  SELECT 1 FROM prompts JOIN awaited_prompts AS awaited ON awaited.session_id = prompts.session_id AND prompt_at = prompts.at
  WHERE id = new.prompt_id AND checkout_id = new.checkout_id)
BEGIN
  INSERT INTO carried (commit_id, prompt_id, checkout_id, at, repeated, withheld)
    SELECT commit_id, id, checkout_id, awaited.at, 0, withheld
    FROM prompts JOIN awaited_prompts AS awaited ON awaited.session_id = prompts.session_id AND prompt_at = prompts.at
    WHERE id = new.prompt_id AND checkout_id = new.checkout_id
    ON CONFLICT DO NOTHING;
  DELETE FROM pending WHERE prompt_id = new.prompt_id AND checkout_id = new.checkout_id;
END;
