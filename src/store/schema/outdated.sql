-- Format 3: its parsers find more than those before, so the next `import` reads everything again.

-- Sessions that it has yet to bring up to date. A later step that follows better parsers repeats the statements below.
CREATE TABLE outdated (session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE);

INSERT OR IGNORE INTO outdated SELECT id FROM sessions WHERE origin IN ('hook', 'import');
UPDATE transcripts SET stamp = 'outdated' WHERE session_key NOT NULL;
DELETE FROM transcripts WHERE session_key IS NULL;
DELETE FROM matched;
UPDATE repositories SET matched_edit = 0, matched_sum = 0;
