// More projections, which the turns and revisions can rebuild.

// True for a record of private turns that its owner has kept.
CREATE INDEX grove_record_kept IF NOT EXISTS FOR (n:GroveRecord) ON (n.kept);

// The records whose evidence names each turn.
CREATE INDEX grove_citation IF NOT EXISTS FOR (n:GroveCitation) ON (n.turn);
CREATE INDEX grove_citation_record IF NOT EXISTS FOR (n:GroveCitation) ON (n.record);

// `place` sorts by the time of the last turn, and is unique.
CREATE CONSTRAINT grove_conversation IF NOT EXISTS
FOR (n:GroveConversation) REQUIRE n.thread IS UNIQUE;
CREATE INDEX grove_conversation_id IF NOT EXISTS FOR (n:GroveConversation) ON (n.id);
CREATE INDEX grove_conversation_time IF NOT EXISTS FOR (n:GroveConversation) ON (n.place);
CREATE INDEX grove_conversation_project IF NOT EXISTS
FOR (n:GroveConversation) ON (n.project, n.place);
CREATE INDEX grove_conversation_branch IF NOT EXISTS
FOR (n:GroveConversation) ON (n.project, n.branch, n.place);
