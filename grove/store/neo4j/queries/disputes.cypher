// name: contradictions_touching
// Quotation marks in stored text are escaped, so only the field itself can match.
MATCH (r:GroveRevision) WHERE r.source IN $records
WITH r WHERE r.doc CONTAINS '"verb":"contradicts"' RETURN r.subject AS subject
UNION
MATCH (r:GroveRevision) WHERE r.target IN $records
WITH r WHERE r.doc CONTAINS '"verb":"contradicts"' RETURN r.subject AS subject;
