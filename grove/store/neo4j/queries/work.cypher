// name: add_work_key
UNWIND $rows AS row
CREATE (k:GroveWorkKey) SET k = row;

// name: delete_work_keys
UNWIND $rows AS row
MATCH (t:GroveTurn {seq: row.seq})
WITH collect(t.id) AS turns
MATCH (k:GroveWorkKey) WHERE k.turn IN turns DETACH DELETE k;

// name: work_with_keys
// A null filter admits everything, here and below.
MATCH (k:GroveWorkKey) USING INDEX k:GroveWorkKey(key, project)
WHERE k.key IN $keys AND k.project IS NOT NULL AND ($audiences IS NULL OR k.audience IN $audiences)
RETURN k.turn AS turn ORDER BY k.at DESC, turn LIMIT $limit;

// name: work_with_keys_in
// Ordered by every part of the index, so that the index gives the order.
UNWIND $keys AS key
UNWIND $projects AS project
CALL (key, project) {
    MATCH (k:GroveWorkKey {key: key, project: project}) USING INDEX k:GroveWorkKey(key, project, at)
    WHERE k.at IS NOT NULL AND ($audiences IS NULL OR k.audience IN $audiences)
    RETURN k ORDER BY k.key DESC, k.project DESC, k.at DESC LIMIT $limit
}
WITH DISTINCT k RETURN k.turn AS turn ORDER BY k.at DESC, turn LIMIT $limit;

// name: last_work_times
MATCH (k:GroveWorkKey) USING INDEX k:GroveWorkKey(key, project)
WHERE k.key IN $keys AND k.project IN $projects AND ($audiences IS NULL OR k.audience IN $audiences)
RETURN k.key AS key, max(k.at) AS at;
