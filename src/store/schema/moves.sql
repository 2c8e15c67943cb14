-- The inode and birth time of the checkout's git directory, which stay the same when it is moved within a disk.
ALTER TABLE checkouts ADD COLUMN identity TEXT;
