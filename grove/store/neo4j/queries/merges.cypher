// name: merges_into
// The slots that have ever called another record a duplicate of one of these.
MATCH (r:GroveRevision) WHERE r.target IN $records
WITH r WHERE r.doc CONTAINS '"verb":"same_as"'
RETURN DISTINCT r.subject AS subject, r.target AS target;
