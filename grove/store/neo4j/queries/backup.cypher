// name: entry_kinds
MATCH (e:GroveEntry) RETURN DISTINCT e.kind AS kind;

// name: entries_from
MATCH (e:GroveEntry {kind: $kind}) USING INDEX e:GroveEntry(kind, key) WHERE e.key >= $low
WITH e ORDER BY e.key LIMIT $limit
RETURN e.key AS key, e.weight AS weight, e.doc AS doc;

// name: receipts_among
// Those with one of the ids, or for one of the operations.
MATCH (r:GroveReceipt) WHERE r.id IN $ids RETURN r.doc AS doc
UNION
MATCH (r:GroveReceipt) WHERE r.operation IN $operations RETURN r.doc AS doc;

// name: revision_times
MATCH (v:GroveRevision) WHERE v.recorded_at >= $first AND v.recorded_at <= $last
RETURN DISTINCT v.recorded_at AS recorded_at;

// name: entries_put_since
// This and the next make up for the lack of snapshots. Only Neo4j has them.
MATCH (e:GroveEntry) WHERE e.put_at >= $since
RETURN e.kind AS kind, e.key AS key, e.weight AS weight, e.doc AS doc;

// name: entry_counts
MATCH (e:GroveEntry) RETURN e.kind AS kind, count(e) AS count;
