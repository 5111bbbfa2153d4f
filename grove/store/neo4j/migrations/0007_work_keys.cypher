// A projection of the turns: the files, lines, commits and errors that each tool turn shows.

CREATE INDEX grove_work_key IF NOT EXISTS FOR (n:GroveWorkKey) ON (n.key, n.project);
CREATE INDEX grove_work_key_turn IF NOT EXISTS FOR (n:GroveWorkKey) ON (n.turn);
