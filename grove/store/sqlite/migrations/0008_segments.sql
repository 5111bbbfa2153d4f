-- A cache: recall's index, for the keys above `after` up to `last`. A segment has many parts, and
-- the one with a `list` says that they are all there.

CREATE TABLE segments (
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    layer TEXT NOT NULL,
    after INTEGER NOT NULL,
    last INTEGER NOT NULL,
    list TEXT,
    data BLOB NOT NULL
);
CREATE INDEX segments_by_range ON segments (kind, last, after);
CREATE INDEX segments_by_list ON segments (list, after) WHERE list IS NOT NULL;
