-- A projection of the turns: the files, lines, commits and errors that each tool turn shows.

CREATE TABLE work_keys (
    key TEXT NOT NULL,
    project TEXT NOT NULL,
    at INTEGER NOT NULL,
    turn TEXT NOT NULL,
    audience TEXT NOT NULL,
    PRIMARY KEY (key, project, at, turn)
) WITHOUT ROWID;
CREATE INDEX work_keys_by_turn ON work_keys (turn);
