-- Indexes, so that forgetting costs what it erases. Opening the store fills them.

-- The revisions and receipts that name a turn or a record. `name` is a hash.
CREATE TABLE mentions (
    name TEXT NOT NULL,
    holder TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (name, holder, number)
) WITHOUT ROWID;

-- A hash of the conversation's name or, for a subagent, of its parent's.
ALTER TABLE thread_index ADD COLUMN family TEXT;
CREATE INDEX threads_by_family ON thread_index (family);
