-- exact: an edit tool's text. inferred: a shell call, or a tool under `monitor`, made these lines.
-- indirect: the session changed the file, which is enough to carry a prompt, but its lines may be anyone's.
ALTER TABLE edits RENAME COLUMN evidence TO old_evidence;
ALTER TABLE edits ADD COLUMN evidence TEXT NOT NULL DEFAULT 'exact' CHECK (evidence IN ('exact', 'inferred', 'indirect'));
UPDATE edits SET evidence = iif(old_evidence = 'timing', 'indirect', 'inferred') WHERE old_evidence != 'exact';
-- A file that only changed during a turn may be a person's, so it keeps no text and ties no prompt to a commit.
UPDATE edits SET type = 'replace', before = NULL, after = NULL, open = 0
  WHERE old_evidence = 'timing' AND type IN ('replace', 'write');
ALTER TABLE edits DROP COLUMN old_evidence;
UPDATE bases SET text = NULL WHERE text IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM edits WHERE session_id = bases.session_id AND path = bases.path AND evidence != 'indirect');

-- A shell call's `ShellWrite`s as JSON, or null if it has none or was imported; and whether it runs `git commit`.
ALTER TABLE calls ADD COLUMN writes TEXT;
ALTER TABLE calls ADD COLUMN commits INTEGER NOT NULL DEFAULT 0;
UPDATE calls SET commits = 1 WHERE kind = 'shell' AND target GLOB '*git*commit*';

-- In place of a dirty file's text, a 32-bit fingerprint of each line. Null if the file is missing, binary or too large.
INSERT INTO jobs (kind, subject, due_at) SELECT 'scrub', '{}', 0 FROM checkouts WHERE scanned_at LIMIT 1
  ON CONFLICT DO NOTHING;
DELETE FROM snapshots WHERE stamp != '';
ALTER TABLE snapshots DROP COLUMN text;
ALTER TABLE snapshots ADD COLUMN lines BLOB;
CREATE INDEX snapshots_held ON snapshots (checkout_id, held_since) WHERE held_since IS NOT NULL;

-- A hash of how the checkout's reflog begins, which stays the same when it is moved to another disk.
ALTER TABLE checkouts ADD COLUMN first_entry TEXT;
