// Counters and indexes, so that a read costs what it returns. Opening the store fills them.

// Running totals: of turns, and of those that wait to be interpreted.
CREATE CONSTRAINT grove_tally IF NOT EXISTS
FOR (n:GroveTally) REQUIRE (n.name, n.project, n.audience) IS UNIQUE;

// What is looked up in the documents of the kind `thread`.
CREATE CONSTRAINT grove_thread IF NOT EXISTS FOR (n:GroveThreadIndex) REQUIRE n.thread IS UNIQUE;
CREATE INDEX grove_thread_wait IF NOT EXISTS
FOR (n:GroveThreadIndex) ON (n.project, n.waiting_since);
CREATE INDEX grove_thread_capture IF NOT EXISTS FOR (n:GroveThreadIndex) ON (n.captured_at);

// Ordered lists of records. grove.core.record_lists says which record is on which.
CREATE INDEX grove_list_entry IF NOT EXISTS FOR (n:GroveListEntry) ON (n.list, n.project, n.place);
CREATE INDEX grove_list_entry_record IF NOT EXISTS FOR (n:GroveListEntry) ON (n.record);

CREATE INDEX grove_record_visit IF NOT EXISTS FOR (n:GroveRecord) ON (n.visited_at, n.id);
MATCH (r:GroveRecord) WHERE r.visited_at IS NULL SET r.visited_at = 0;

// `place` sorts by recorded time, and is unique. Items with one `visibility` have the same readers.
CREATE INDEX grove_inbox_place IF NOT EXISTS FOR (n:GroveInboxItem) ON (n.place);
CREATE INDEX grove_inbox_visibility IF NOT EXISTS FOR (n:GroveInboxItem) ON (n.visibility);

CREATE INDEX grove_receipt_project IF NOT EXISTS FOR (n:GroveReceipt) ON (n.project, n.recorded_at);
CREATE INDEX grove_work_key_time IF NOT EXISTS FOR (n:GroveWorkKey) ON (n.key, n.project, n.at);
