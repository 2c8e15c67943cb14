-- Format 3: a turn's remarks are indexed with its reply.

CREATE TRIGGER remark_added AFTER INSERT ON remarks
BEGIN INSERT INTO stale_prompts VALUES (new.prompt_id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER remark_changed AFTER UPDATE OF text ON remarks
BEGIN INSERT INTO stale_prompts VALUES (new.prompt_id) ON CONFLICT DO NOTHING; END;

-- The prompt may be gone already, and its entry with it.
CREATE TRIGGER remark_removed AFTER DELETE ON remarks
BEGIN INSERT INTO stale_prompts SELECT id FROM prompts WHERE id = old.prompt_id ON CONFLICT DO NOTHING; END;
