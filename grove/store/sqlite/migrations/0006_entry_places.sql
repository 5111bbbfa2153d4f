-- Where a document stands in its kind's queue, if it waits in one. The document gives it.
ALTER TABLE entries ADD COLUMN place TEXT;
CREATE INDEX entries_by_place ON entries (kind, place) WHERE place IS NOT NULL;
