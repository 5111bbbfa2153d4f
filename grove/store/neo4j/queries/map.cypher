// name: map_records
MATCH (r:GroveRecord) RETURN r.id AS id, r.refresh_at AS refresh_at, r.doc AS doc;

// name: map_links
MATCH (:GroveRecord)-[l]->(:GroveRecord) WHERE l.slot STARTS WITH 'link:' AND l.doc IS NOT NULL RETURN l.doc AS doc;

// name: map_revisions
MATCH (r:GroveRevision) WHERE $low < r.recorded_at <= $high
RETURN r.subject AS subject, r.revision AS revision;
