-- The inode and birth time of the checkout's git directory, which stay the same when it is moved within a disk.
ALTER TABLE checkouts ADD COLUMN identity TEXT;

-- Files that were renamed after they had credited lines, which notes therefore list under another name.
CREATE TABLE renamed_paths (
  repository_id INTEGER NOT NULL REFERENCES repositories,
  path TEXT NOT NULL,
  PRIMARY KEY (repository_id, path)
) WITHOUT ROWID;
