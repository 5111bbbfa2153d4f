// A projection of the turns: the files, lines, commits and errors that each tool turn shows.

CREATE INDEX grove_work_key IF NOT EXISTS FOR (n:GroveWorkKey) ON (n.key, n.project);
CREATE INDEX grove_work_key_turn IF NOT EXISTS FOR (n:GroveWorkKey) ON (n.turn);

// Nodes that are there only to be browsed.
CREATE CONSTRAINT grove_file IF NOT EXISTS
FOR (n:GroveFile) REQUIRE (n.project, n.path) IS UNIQUE;
CREATE CONSTRAINT grove_project IF NOT EXISTS FOR (n:GroveProject) REQUIRE n.slug IS UNIQUE;
