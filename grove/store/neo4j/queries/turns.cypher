// name: add_turn
UNWIND $rows AS row
CREATE (t:GroveTurn) SET t = row, t.said = datetime('1970-01-01T00:00Z') + duration({microseconds: row.at});

// name: replace_turn
UNWIND $rows AS row
MATCH (t:GroveTurn {id: row.id}) SET t += row;

// name: delete_turn
UNWIND $rows AS row
MATCH (t:GroveTurn {seq: row.seq}) DETACH DELETE t;

// name: known_turn_ids
MATCH (t:GroveTurn) WHERE t.id IN $ids RETURN t.id AS id;

// name: turns_by_id
MATCH (t:GroveTurn) WHERE t.id IN $ids
RETURN t.seq AS seq, t.id AS id, t.project AS project, t.conversation AS conversation,
    t.owner AS owner, t.audience AS audience, t.role AS role, t.speaker AS speaker, t.text AS text,
    t.at AS at, t.recorded_at AS recorded_at, t.path AS path, t.line AS line, t.locator AS locator,
    t.detail AS detail;

// name: turn_headings
MATCH (t:GroveTurn) WHERE t.id IN $ids
RETURN t.id AS id, t.thread AS thread, t.project AS project, t.owner AS owner,
    t.conversation AS conversation, t.role AS role, t.speaker AS speaker;

// name: turn_ids_beginning
MATCH (t:GroveTurn) WHERE t.id STARTS WITH $prefix
    AND ($projects IS NULL OR t.project IN $projects)
    AND ($audiences IS NULL OR t.audience IN $audiences)
RETURN t.id AS id ORDER BY id LIMIT $limit;

// name: turns_by_seq
MATCH (t:GroveTurn) WHERE t.seq IN $seqs
RETURN t.seq AS seq, t.id AS id, t.project AS project, t.conversation AS conversation,
    t.owner AS owner, t.audience AS audience, t.role AS role, t.speaker AS speaker, t.text AS text,
    t.at AS at, t.recorded_at AS recorded_at, t.path AS path, t.line AS line, t.locator AS locator,
    t.detail AS detail;

// name: turns_page
// A null filter admits everything.
MATCH (t:GroveTurn)
WHERE t.seq > $after
    AND ($projects IS NULL OR t.project IN $projects)
    AND ($audiences IS NULL OR t.audience IN $audiences)
    AND ($role IS NULL OR t.role = $role)
WITH t ORDER BY t.seq LIMIT $limit
RETURN t.seq AS seq, t.id AS id, t.project AS project, t.conversation AS conversation,
    t.owner AS owner, t.audience AS audience, t.role AS role, t.speaker AS speaker, t.text AS text,
    t.at AS at, t.recorded_at AS recorded_at, t.path AS path, t.line AS line, t.locator AS locator,
    t.detail AS detail;

// name: first_turns_with_phrase
CALL db.index.fulltext.queryNodes('grove_turn_terms', $match) YIELD node AS t
WHERE $first <= t.seq <= $last AND ($projects IS NULL OR t.project IN $projects)
    AND ($audiences IS NULL OR t.audience IN $audiences)
    AND ($role IS NULL OR t.role = $role)
RETURN t.seq AS seq ORDER BY t.at, t.seq LIMIT $limit;

// name: thread_turns_after
MATCH (t:GroveTurn {thread: $thread}) USING INDEX t:GroveTurn(thread, seq) WHERE t.seq > $seq
WITH t ORDER BY t.seq LIMIT $limit
RETURN t.seq AS seq, t.id AS id, t.project AS project, t.conversation AS conversation,
    t.owner AS owner, t.audience AS audience, t.role AS role, t.speaker AS speaker, t.text AS text,
    t.at AS at, t.recorded_at AS recorded_at, t.path AS path, t.line AS line, t.locator AS locator,
    t.detail AS detail;

// name: thread_turns_before
// Nearest first.
MATCH (t:GroveTurn {thread: $thread}) USING INDEX t:GroveTurn(thread, seq) WHERE t.seq < $seq
WITH t ORDER BY t.seq DESC LIMIT $limit
RETURN t.seq AS seq, t.id AS id, t.project AS project, t.conversation AS conversation,
    t.owner AS owner, t.audience AS audience, t.role AS role, t.speaker AS speaker, t.text AS text,
    t.at AS at, t.recorded_at AS recorded_at, t.path AS path, t.line AS line, t.locator AS locator,
    t.detail AS detail;

// name: count_turns_by_project
MATCH (t:GroveTurn) RETURN t.project AS project, '' AS audience, count(t) AS count;

// name: count_turns_among
MATCH (t:GroveTurn) WHERE t.seq IN $seqs
RETURN t.project AS project, '' AS audience, count(t) AS count;
