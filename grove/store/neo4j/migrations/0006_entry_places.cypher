// Where a document stands in its kind's queue, if it waits in one. The document gives it.
CREATE INDEX grove_entry_place IF NOT EXISTS FOR (n:GroveEntry) ON (n.kind, n.place);
