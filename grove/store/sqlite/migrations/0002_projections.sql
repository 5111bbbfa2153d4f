-- Projections of the fold. They can be emptied and rebuilt from the revisions.

CREATE TABLE records (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    type TEXT NOT NULL,
    refresh_at INTEGER,
    status TEXT,
    basis TEXT,
    standing TEXT,
    active INTEGER,
    valid_from INTEGER,
    valid_to INTEGER,
    recorded_at INTEGER,
    title TEXT,
    body TEXT,
    doc TEXT
);
CREATE INDEX records_by_scope ON records (id, project, type);
CREATE INDEX records_by_refresh ON records (refresh_at) WHERE refresh_at IS NOT NULL;

CREATE TABLE links (
    slot TEXT NOT NULL,
    source TEXT NOT NULL,
    verb TEXT NOT NULL,
    target TEXT NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    basis TEXT NOT NULL,
    standing TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX links_by_slot ON links (slot);
CREATE INDEX links_by_source ON links (source);
CREATE INDEX links_by_target ON links (target);

CREATE TABLE names (
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (name, kind, record)
) WITHOUT ROWID;
CREATE INDEX names_by_record ON names (record);

CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    subject TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX inbox_by_subject ON inbox (subject);
