-- Search. Terms are made by grove.domain.terms, so the tokenizer only splits at spaces.

CREATE VIRTUAL TABLE turn_terms USING fts5 (scope, terms, tokenize = 'ascii');
CREATE VIRTUAL TABLE record_terms USING fts5 (scope, terms, tokenize = 'ascii');

-- A record gets a new key each time that it is indexed, so readers can ask for what is new.
CREATE TABLE record_entries (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    length INTEGER NOT NULL
);

-- A cache. `key` is a turn's seq or a record's entry, as `kind` says.
CREATE TABLE vectors (
    model TEXT NOT NULL,
    kind TEXT NOT NULL,
    key INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (model, kind, key)
);
CREATE INDEX vectors_by_entry ON vectors (kind, key);
