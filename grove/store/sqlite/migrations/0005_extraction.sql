-- More projections, which the turns and revisions can rebuild.

-- 1 for a record of private turns that its owner has kept.
ALTER TABLE records ADD COLUMN kept INTEGER;
CREATE INDEX records_kept ON records (id) WHERE kept;

-- The records whose evidence names each turn.
CREATE TABLE citations (
    turn TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (turn, record)
) WITHOUT ROWID;
CREATE INDEX citations_by_record ON citations (record);

-- `place` sorts by the time of the last turn, and is unique.
CREATE TABLE conversations (
    thread TEXT PRIMARY KEY,
    id TEXT NOT NULL,
    project TEXT NOT NULL,
    audience TEXT NOT NULL,
    branch TEXT NOT NULL,
    place TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX conversations_by_id ON conversations (id);
CREATE INDEX conversations_by_time ON conversations (place);
CREATE INDEX conversations_by_project ON conversations (project, place);
CREATE INDEX conversations_by_branch ON conversations (project, branch, place);
