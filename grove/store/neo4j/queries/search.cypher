// name: index_turn
UNWIND $rows AS row
MATCH (t:GroveTurn {seq: row.seq}) SET t.scope = row.scope, t.terms = row.terms;

// name: index_record
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id}) SET r.scope = row.scope, r.terms = row.terms;

// name: drop_turn_index
UNWIND $rows AS row
MATCH (t:GroveTurn {seq: row.seq}) REMOVE t.scope, t.terms;

// name: drop_record_index
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id}) REMOVE r.scope, r.terms;

// name: search_turns
CALL db.index.fulltext.queryNodes('grove_turn_terms', $match) YIELD node, score
WHERE ($audiences IS NULL OR node.audience IN $audiences) AND ($role IS NULL OR node.role = $role)
RETURN node.seq AS seq, score LIMIT $limit;

// name: search_records
CALL db.index.fulltext.queryNodes('grove_record_terms', $match) YIELD node, score
RETURN node.id AS id, score LIMIT $limit;
