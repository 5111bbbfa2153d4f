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

// name: turns_with_every
CALL db.index.fulltext.queryNodes('grove_turn_terms', $match) YIELD node, score
WHERE ($audiences IS NULL OR node.audience IN $audiences) AND ($role IS NULL OR node.role = $role)
RETURN node.seq AS seq, score LIMIT $limit;

// name: count_holders
CALL db.index.fulltext.queryNodes('grove_turn_terms', $match, {limit: $most}) YIELD node
RETURN count(node) AS count;

// name: search_records
CALL db.index.fulltext.queryNodes('grove_record_terms', $match) YIELD node, score
RETURN node.id AS id, score LIMIT $limit;

// name: search_marks
MATCH (head:GroveHead {id: 1})
OPTIONAL MATCH (e:GroveEntry {kind: 'embedding', key: $model})
RETURN head.epoch AS epoch, head.seq AS last_turn, head.entries AS last_record, e.doc AS progress;

// name: last_vector
// Ordering by the whole index lets it stop at the first row.
RETURN COLLECT {
    MATCH (v:GroveVector) USING INDEX v:GroveVector(model, kind, key)
    WHERE v.model = $model AND v.kind = $kind AND v.key > 0
    RETURN v.key ORDER BY v.model DESC, v.kind DESC, v.key DESC LIMIT 1
}[0] AS key;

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
WITH r.entry AS key, r.project AS project, r.id AS id, coalesce(r.length, 0) AS length
ORDER BY r.entry LIMIT $limit
WITH key, project, id, length WHERE key IS NOT NULL
RETURN collect(key) AS key, collect(project) AS project, collect(id) AS id,
    collect(length) AS length;

// name: turn_terms
MATCH (t:GroveTurn) WHERE $after < t.seq <= $last
RETURN t.seq AS key, coalesce(t.terms, '') AS terms;

// name: record_terms
MATCH (r:GroveRecord) WHERE $after < r.entry <= $last
WITH r.entry AS key, r.terms AS terms WHERE $after < key <= $last AND terms IS NOT NULL
RETURN key, terms;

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
// Newest first. An outcome is an agent's last words before a person speaks. Narration is a short
// remark before a tool call; like the call, it is in no stage.
MATCH (t:GroveTurn) WHERE $after < t.seq <= $last
WITH t ORDER BY t.seq DESC
WITH t WHERE $stage = CASE
    WHEN t.locator IS NOT NULL THEN 'rest'
    WHEN t.role = 'human' THEN 'people'
    WHEN t.role = 'tool' OR $stage = 'people' THEN null
    WHEN ['agent'] <> COLLECT {
        MATCH (n:GroveTurn) USING INDEX n:GroveTurn(thread, seq)
        WHERE n.thread = t.thread AND n.seq > t.seq AND n.role <> 'tool'
        RETURN n.role ORDER BY n.thread, n.seq LIMIT 1
    } THEN 'outcomes'
    WHEN size(t.text) > $narration OR ['tool'] <> COLLECT {
        MATCH (n:GroveTurn) USING INDEX n:GroveTurn(thread, seq)
        WHERE n.thread = t.thread AND n.seq > t.seq
        RETURN n.role ORDER BY n.thread, n.seq LIMIT 1
    } THEN 'rest'
END
WITH t WHERE NOT EXISTS { (:GroveVector {model: $model, kind: 'turn', key: t.seq}) }
RETURN t.seq AS key, t.text AS text ORDER BY t.seq DESC LIMIT $limit;

// name: unembedded_records
MATCH (r:GroveRecord) WHERE $after < r.entry <= $last
    AND NOT EXISTS { (:GroveVector {model: $model, kind: 'record', key: r.entry}) }
WITH r.entry AS key, r ORDER BY r.entry DESC LIMIT $limit
RETURN key, coalesce(r.title + '\n' + r.body, r.id) AS text;

// name: count_record_entries
RETURN COUNT { (r:GroveRecord) WHERE $after < r.entry <= $last } AS count;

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

// name: turn_vectors
// An earlier release embedded tool calls and narration too. Those vectors are left unread.
MATCH (v:GroveVector) USING INDEX v:GroveVector(model, kind, key)
WHERE v.model = $model AND v.kind = 'turn' AND $after < v.key <= $last
WITH v, v.key AS key
MATCH (t:GroveTurn) USING INDEX t:GroveTurn(seq)
WHERE t.seq = key AND ($projects IS NULL OR t.project IN $projects)
WITH v, key, t WHERE CASE
    WHEN t.locator IS NOT NULL OR t.role = 'human' THEN true
    WHEN t.role = 'tool' THEN false
    WHEN size(t.text) > $narration THEN true
    ELSE ['tool', 'agent'] <> COLLECT {
        MATCH (n:GroveTurn) USING INDEX n:GroveTurn(thread, seq)
        WHERE n.thread = t.thread AND n.seq > t.seq
        RETURN n.role ORDER BY n.thread, n.seq LIMIT 1
    } + COLLECT {
        MATCH (n:GroveTurn) USING INDEX n:GroveTurn(thread, seq)
        WHERE n.thread = t.thread AND n.seq > t.seq AND n.role <> 'tool'
        RETURN n.role ORDER BY n.thread, n.seq LIMIT 1
    }
END
RETURN key, t.project AS project, v.data AS data;

// name: record_vectors
MATCH (v:GroveVector) USING INDEX v:GroveVector(model, kind, key)
WHERE v.model = $model AND v.kind = 'record' AND $after < v.key <= $last
WITH v, v.key AS key
MATCH (r:GroveRecord) USING INDEX r:GroveRecord(entry)
WHERE r.entry = key AND ($projects IS NULL OR r.project IN $projects)
RETURN key, r.project AS project, v.data AS data;
