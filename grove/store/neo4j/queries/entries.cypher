// name: entries_by_key
UNWIND $keys AS key
MATCH (e:GroveEntry {kind: $kind, key: key}) RETURN key, e.doc AS doc;

// name: entries_in_range
MATCH (e:GroveEntry {kind: $kind}) WHERE e.key STARTS WITH $low
RETURN e.key AS key, e.doc AS doc ORDER BY key LIMIT $limit;

// name: last_entries_in_range
MATCH (e:GroveEntry {kind: $kind}) WHERE e.key STARTS WITH $low
WITH e ORDER BY e.key DESC LIMIT $limit
RETURN e.key AS key, e.doc AS doc;

// name: weighty_entries
MATCH (e:GroveEntry {kind: $kind}) WHERE e.weight > 0 RETURN e.key AS key, e.doc AS doc;

// name: entries_in_queue
MATCH (e:GroveEntry {kind: $kind}) USING INDEX e:GroveEntry(kind, place)
WHERE e.place >= $low AND e.place < $high
WITH e ORDER BY e.kind, e.place LIMIT $limit
RETURN e.key AS key, e.doc AS doc;

// name: last_entry_in_queue
MATCH (e:GroveEntry {kind: $kind}) USING INDEX e:GroveEntry(kind, place)
WHERE e.place >= $low AND e.place < $high
WITH e ORDER BY e.kind DESC, e.place DESC LIMIT 1
RETURN e.key AS key, e.doc AS doc;

// name: total_weight
MATCH (e:GroveEntry {kind: $kind}) WHERE e.weight > 0 RETURN sum(e.weight) AS weight;

// name: put_entry
// By `put_at`, an export finds what has changed while it was copying.
MATCH (head:GroveHead {id: 1})
WITH head.recorded_at AS now
UNWIND $rows AS row
MERGE (e:GroveEntry {kind: row.kind, key: row.key})
SET e.weight = row.weight, e.place = row.place, e.doc = row.doc, e.put_at = now;

// name: delete_entry
UNWIND $rows AS row
MATCH (e:GroveEntry {kind: row.kind, key: row.key}) DETACH DELETE e;

// name: empty_kinds
// Only Neo4j has it, to spare round trips.
UNWIND $kinds AS kind
WITH kind WHERE NOT EXISTS {
    MATCH (e:GroveEntry {kind: kind}) USING INDEX e:GroveEntry(kind, key) WHERE e.key IS NOT NULL
}
RETURN collect(kind) AS kinds;
