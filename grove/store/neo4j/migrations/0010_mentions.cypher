// Indexes, so that forgetting costs what it erases. Opening the store fills them.

// The revisions and receipts that name a turn or a record. `name` is a hash.
CREATE INDEX grove_mention IF NOT EXISTS FOR (n:GroveMention) ON (n.name, n.holder);

// A hash of the conversation's name or, for a subagent, of its parent's.
CREATE INDEX grove_thread_family IF NOT EXISTS FOR (n:GroveThreadIndex) ON (n.family);

// The head gains `filling`, which is set while a restore loads an empty store. The new number keeps
// an older Grove, which would read and write regardless, away.
