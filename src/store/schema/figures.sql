-- Format 3: the AI share is worked out from the repository, and no longer from whatever has been examined.
DROP TABLE credits;
ALTER TABLE examined DROP COLUMN month;
ALTER TABLE examined DROP COLUMN added_lines;

-- What a commit adds: examine/additions.ts says what the columns hold.
CREATE TABLE additions (commit_id TEXT PRIMARY KEY, files TEXT NOT NULL, lines BLOB NOT NULL);

-- The commits that `stats` counts, as JSON, and a hash of all that they were worked out from.
ALTER TABLE repositories ADD COLUMN tally TEXT;
ALTER TABLE repositories ADD COLUMN tally_inputs TEXT;
