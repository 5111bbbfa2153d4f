// The stored format. Its times are microseconds since 1970, UTC; each `doc` is JSON.

CREATE CONSTRAINT grove_head IF NOT EXISTS FOR (n:GroveHead) REQUIRE n.id IS UNIQUE;
MERGE (head:GroveHead {id: 1})
ON CREATE SET head.recorded_at = 0, head.seq = 0, head.epoch = 0, head.version = 0;

CREATE CONSTRAINT grove_turn_id IF NOT EXISTS FOR (n:GroveTurn) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT grove_turn_seq IF NOT EXISTS FOR (n:GroveTurn) REQUIRE n.seq IS UNIQUE;
CREATE INDEX grove_turn_thread IF NOT EXISTS FOR (n:GroveTurn) ON (n.thread, n.seq);
CREATE INDEX grove_turn_project IF NOT EXISTS FOR (n:GroveTurn) ON (n.project, n.seq);

CREATE CONSTRAINT grove_revision IF NOT EXISTS
FOR (n:GroveRevision) REQUIRE (n.subject, n.revision) IS UNIQUE;
CREATE INDEX grove_revision_subject IF NOT EXISTS FOR (n:GroveRevision) ON (n.subject);
CREATE INDEX grove_revision_time IF NOT EXISTS FOR (n:GroveRevision) ON (n.recorded_at);
CREATE INDEX grove_revision_source IF NOT EXISTS FOR (n:GroveRevision) ON (n.source);
CREATE INDEX grove_revision_target IF NOT EXISTS FOR (n:GroveRevision) ON (n.target);

CREATE CONSTRAINT grove_receipt IF NOT EXISTS FOR (n:GroveReceipt) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT grove_operation IF NOT EXISTS
FOR (n:GroveReceipt) REQUIRE n.operation IS UNIQUE;
CREATE INDEX grove_receipt_time IF NOT EXISTS FOR (n:GroveReceipt) ON (n.recorded_at);

// Cursors, projects, failures, runs, tokens, tombstones and the like.
CREATE CONSTRAINT grove_entry IF NOT EXISTS FOR (n:GroveEntry) REQUIRE (n.kind, n.key) IS UNIQUE;
CREATE INDEX grove_entry_weight IF NOT EXISTS FOR (n:GroveEntry) ON (n.kind, n.weight);
