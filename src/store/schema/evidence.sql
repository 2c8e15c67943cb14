-- Format 3: evidence for edits, and commits that are rewritten.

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

-- An amend or a rebase made one commit from another. Squashed commits share a `new_id`.
CREATE TABLE rewrites (
  old_id TEXT NOT NULL,
  new_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (old_id, new_id)
) WITHOUT ROWID;

-- What `commit_id` was before it followed a rewrite; null if it has followed none.
ALTER TABLE edits ADD COLUMN first_commit TEXT;
ALTER TABLE carried ADD COLUMN first_commit TEXT;

-- The edit that gives a better account of the same change, as when a transcript has what a scan had inferred.
ALTER TABLE edits ADD COLUMN superseded_by INTEGER;

-- A hook reported it, so `at` is to the millisecond. Otherwise it is git's own time, in whole seconds.
ALTER TABLE commits ADD COLUMN reported INTEGER NOT NULL DEFAULT 0;
UPDATE commits SET reported = at % 1000 > 0;

ALTER TABLE taken RENAME TO seen_items;
ALTER TABLE taken_journal RENAME TO seen_journal;
