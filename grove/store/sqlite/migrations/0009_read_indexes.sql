-- Counters and indexes, so that a read costs what it returns. Opening the store fills them.

-- Running totals: of turns, and of those that wait to be interpreted.
CREATE TABLE tallies (
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    audience TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (name, project, audience)
) WITHOUT ROWID;

-- What is looked up in the documents of the kind `thread`.
CREATE TABLE thread_index (
    thread TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    audience TEXT NOT NULL,
    pending INTEGER NOT NULL,
    waiting_since INTEGER,
    captured_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX threads_by_wait ON thread_index (project, waiting_since)
WHERE waiting_since IS NOT NULL;
CREATE INDEX threads_by_capture ON thread_index (captured_at);

-- Ordered lists of records. grove.core.record_lists says which record is on which.
CREATE TABLE record_lists (
    list TEXT NOT NULL,
    project TEXT NOT NULL,
    place TEXT NOT NULL,
    record TEXT NOT NULL,
    mark TEXT NOT NULL,
    fades_at INTEGER,
    PRIMARY KEY (list, project, place)
) WITHOUT ROWID;
CREATE INDEX record_lists_by_record ON record_lists (record);

ALTER TABLE records ADD COLUMN visited_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX records_by_visit ON records (visited_at, id);

-- `place` sorts by recorded time, and is unique. Items with one `visibility` have the same readers.
ALTER TABLE inbox ADD COLUMN place TEXT;
ALTER TABLE inbox ADD COLUMN visibility TEXT;
CREATE INDEX inbox_by_place ON inbox (place, visibility);
CREATE INDEX inbox_by_visibility ON inbox (visibility);

DROP INDEX links_by_source;
DROP INDEX links_by_target;
CREATE INDEX links_by_source ON links (source, verb, valid_from);
CREATE INDEX links_by_target ON links (target, verb, valid_from);
CREATE INDEX links_by_start ON links (valid_from);
CREATE INDEX links_limited ON links (valid_from, valid_to, standing)
WHERE standing = 'proposed' OR valid_to IS NOT NULL;

CREATE INDEX receipts_by_project ON receipts (project, recorded_at);

ALTER TABLE conversations ADD COLUMN agent TEXT;
UPDATE conversations SET agent = json_extract(doc, '$.agent');
DROP INDEX conversations_by_time;
DROP INDEX conversations_by_project;
CREATE INDEX conversations_by_time ON conversations (place, branch, agent, audience);
CREATE INDEX conversations_by_project ON conversations (project, place, agent, audience);
