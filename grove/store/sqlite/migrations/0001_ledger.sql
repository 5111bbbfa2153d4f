-- The stored format. Times are microseconds since 1970, UTC; each `doc` is JSON.

CREATE TABLE head (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    recorded_at INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    epoch INTEGER NOT NULL
);
INSERT INTO head VALUES (1, 0, 0, 0);

CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    conversation TEXT NOT NULL,
    thread TEXT NOT NULL,
    owner TEXT NOT NULL,
    audience TEXT NOT NULL,
    role TEXT NOT NULL,
    speaker TEXT NOT NULL,
    at INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL,
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    locator TEXT,
    text TEXT NOT NULL
);
CREATE INDEX turns_by_thread ON turns (thread, seq);
CREATE INDEX turns_by_project ON turns (project, seq);

CREATE TABLE revisions (
    subject TEXT NOT NULL,
    revision INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL,
    source TEXT,
    target TEXT,
    doc TEXT NOT NULL,
    PRIMARY KEY (subject, revision)
);
CREATE INDEX revisions_by_time ON revisions (recorded_at);
CREATE INDEX revisions_by_source ON revisions (source) WHERE source IS NOT NULL;
CREATE INDEX revisions_by_target ON revisions (target) WHERE target IS NOT NULL;

CREATE TABLE receipts (
    id TEXT PRIMARY KEY,
    operation TEXT UNIQUE,
    project TEXT NOT NULL,
    recorded_at INTEGER NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX receipts_by_time ON receipts (recorded_at);

-- Cursors, projects, failures, runs, tokens, tombstones and the like.
CREATE TABLE entries (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    weight INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX entries_by_weight ON entries (kind, weight) WHERE weight > 0;
