// name: index_turn
UNWIND $rows AS row
MATCH (t:GroveTurn {seq: row.seq}) SET t.scope = row.scope, t.terms = row.terms;

// name: index_record
// Follows drop_record_index.
MATCH (head:GroveHead {id: 1})
WITH head, coalesce(head.entries, 0) AS last
SET head.entries = last + size($rows)
WITH last UNWIND range(1, size($rows)) AS position
WITH last + position AS entry, $rows[position - 1] AS row
MATCH (r:GroveRecord {id: row.id})
SET r.entry = entry, r.length = row.length, r.scope = row.scope, r.terms = row.terms;

// name: drop_turn_index
UNWIND $rows AS row
MATCH (t:GroveTurn {seq: row.seq})
OPTIONAL MATCH (v:GroveVector {kind: 'turn', key: row.seq})
DETACH DELETE v
REMOVE t.scope, t.terms;

// name: drop_record_index
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id})
WITH r, r.entry AS entry WHERE entry IS NOT NULL
OPTIONAL MATCH (v:GroveVector {kind: 'record', key: entry})
DETACH DELETE v
REMOVE r.entry, r.length, r.scope, r.terms;

// name: search_turns
CALL db.index.fulltext.queryNodes('grove_turn_terms', $match) YIELD node, score
WHERE ($audiences IS NULL OR node.audience IN $audiences) AND ($role IS NULL OR node.role = $role)
RETURN node.seq AS seq, score LIMIT $limit;

// name: search_records
CALL db.index.fulltext.queryNodes('grove_record_terms', $match) YIELD node, score
RETURN node.id AS id, score LIMIT $limit;

// name: search_marks
// Ordering by the whole index lets it stop at the first row.
MATCH (head:GroveHead {id: 1})
WITH head, COLLECT {
    UNWIND ['turn', 'record'] AS kind
    RETURN COLLECT {
        MATCH (v:GroveVector) USING INDEX v:GroveVector(model, kind, key)
        WHERE v.model = $model AND v.kind = kind AND v.key > 0
        RETURN v.key ORDER BY v.model DESC, v.kind DESC, v.key DESC LIMIT 1
    }
} AS embedded
RETURN head.epoch AS epoch, head.seq AS last_turn, head.entries AS last_record,
    embedded[0][0] AS embedded_turn, embedded[1][0] AS embedded_record;

// name: turn_entries
// One row, of lists. A null project means all; each branch can use its index, which an OR would not.
CALL () {
    MATCH (t:GroveTurn) USING INDEX t:GroveTurn(project, seq)
    WHERE t.project = $project AND $after < t.seq <= $last
    RETURN t ORDER BY t.project, t.seq LIMIT $limit
    UNION ALL
    UNWIND CASE WHEN $project IS NULL THEN [$after] ELSE [] END AS after
    CALL (after) {
        MATCH (t:GroveTurn) WHERE after < t.seq <= $last RETURN t ORDER BY t.seq LIMIT $limit
    }
    RETURN t
}
WITH t ORDER BY t.seq
RETURN collect(t.seq) AS key, collect(t.project) AS project, collect(t.audience) AS audience,
    collect(t.thread) AS thread, collect(t.conversation) AS conversation, collect(t.role) AS role,
    collect(t.speaker) AS speaker, collect(t.at) AS at, collect(t.recorded_at) AS recorded_at,
    collect(size(t.text)) AS length, collect(t.text CONTAINS '?' OR t.text CONTAINS '？') AS asks;

// name: record_entries
MATCH (r:GroveRecord)
WHERE $after < r.entry <= $last AND ($projects IS NULL OR r.project IN $projects)
WITH r.entry AS key, r.id AS id, coalesce(r.length, 0) AS length ORDER BY r.entry LIMIT $limit
WITH key, id, length WHERE key IS NOT NULL
RETURN collect(key) AS key, collect(id) AS id, collect(length) AS length;

// name: turn_postings
// Lucene cannot skip to a seq, so a few new turns are read directly.
WITH $after > 0 AND $last - $after < 2000 AS few
WITH few, COLLECT {
    MATCH (t:GroveTurn) WHERE $after < t.seq <= CASE WHEN few THEN $last ELSE $after END
        AND ($projects IS NULL OR t.project IN $projects)
    RETURN [t.seq, ' ' + t.terms + ' ']
} AS recent
UNWIND $lookups AS lookup
RETURN lookup.term AS term, COLLECT {
    UNWIND CASE WHEN few THEN [] ELSE [lookup.match] END AS match
    CALL db.index.fulltext.queryNodes('grove_turn_terms', match) YIELD node
    WITH node.seq AS key WHERE $after < key <= $last RETURN key
} + [turn IN recent WHERE turn[1] CONTAINS ' ' + lookup.term + ' ' | turn[0]] AS keys;

// name: record_postings
WITH $after > 0 AND $last - $after < 2000 AS few
WITH few, COLLECT {
    MATCH (r:GroveRecord) WHERE $after < r.entry <= CASE WHEN few THEN $last ELSE $after END
        AND ($projects IS NULL OR r.project IN $projects)
    RETURN [r.entry, ' ' + r.terms + ' ']
} AS recent
UNWIND $lookups AS lookup
RETURN lookup.term AS term, COLLECT {
    UNWIND CASE WHEN few THEN [] ELSE [lookup.match] END AS match
    CALL db.index.fulltext.queryNodes('grove_record_terms', match) YIELD node
    WITH node.entry AS key WHERE $after < key <= $last RETURN key
} + [record IN recent WHERE record[1] CONTAINS ' ' + lookup.term + ' ' | record[0]] AS keys;

// name: unembedded_turns
MATCH (t:GroveTurn) WHERE t.seq > $after
WITH t ORDER BY t.seq LIMIT $limit
RETURN t.seq AS key, t.text AS text, CASE WHEN t.locator IS NULL THEN t.role END AS role;

// name: unembedded_records
MATCH (r:GroveRecord) WHERE r.entry > $after
WITH r ORDER BY r.entry LIMIT $limit
RETURN r.entry AS key, coalesce(r.title + '\n' + r.body, r.id) AS text, null AS role;

// name: count_search_entries
RETURN COUNT { (t:GroveTurn) WHERE t.seq > $turn }
    + COUNT { (r:GroveRecord) WHERE r.entry > $record } AS count;

// name: add_turn_vector
// Adds nothing if the turn was forgotten meanwhile.
UNWIND $rows AS row
MATCH (:GroveTurn {seq: row.key})
MERGE (v:GroveVector {model: row.model, kind: 'turn', key: row.key}) SET v.data = row.data;

// name: add_record_vector
UNWIND $rows AS row
MATCH (:GroveRecord {entry: row.key})
MERGE (v:GroveVector {model: row.model, kind: 'record', key: row.key}) SET v.data = row.data;

// name: vectors
UNWIND $keys AS key
MATCH (v:GroveVector {model: $model, kind: $kind, key: key}) RETURN key, v.data AS data;
