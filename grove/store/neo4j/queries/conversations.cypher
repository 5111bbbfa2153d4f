// name: put_conversation
// Its relationships are there only to be browsed, and change only when it is new or gains a file.
UNWIND $rows AS row
MERGE (c:GroveConversation {thread: row.thread})
WITH c, row, c.files AS known
SET c = row, c.ended_at = datetime('1970-01-01T00:00Z') + duration({microseconds: row.ended_at})
WITH c, row, known WHERE known IS NULL OR known <> row.files
CALL (c, row) {
    UNWIND [path IN row.files WHERE size(path) <= 1000] AS path
    MERGE (f:GroveFile {project: c.project, path: path})
    MERGE (c)-[:CHANGED]->(f)
}
CALL (c, known) {
    WITH c WHERE known IS NULL
    MATCH (t:GroveTurn {thread: c.thread}) USING INDEX t:GroveTurn(thread, seq) WHERE t.seq > 0
    MATCH (r:GroveRecord)-[:QUOTES]->(t)
    MERGE (r)-[:SAID_IN]->(c)
}
CALL (c) {
    MATCH (r:GroveRecord)-[:SAID_IN]->(c)
    MATCH (r)-[:SAID_IN]->(:GroveConversation)-[:CHANGED]->(f:GroveFile)
    WITH DISTINCT r, f, last(split(f.path, '/')) AS name
    WHERE r.title CONTAINS name OR r.body CONTAINS name OR EXISTS {
        (r)-[:QUOTES]->(t) WHERE f.path IN t.files OR t.role <> 'tool' AND t.text CONTAINS name
    }
    MERGE (r)-[:CONCERNS]->(f)
};

// name: delete_conversation
// A file goes with the last thing that gives its path.
UNWIND $rows AS row
MATCH (c:GroveConversation {thread: row.thread})
WITH c, [(c)-[:CHANGED]->(f:GroveFile) | f] AS files
DETACH DELETE c
WITH files UNWIND files AS f
WITH DISTINCT f
WHERE NOT EXISTS { (f)<-[:CHANGED]-() } AND NOT EXISTS { (f)<-[:CONCERNS {by_path: true}]-() }
DETACH DELETE f;

// name: conversations_by_thread
MATCH (c:GroveConversation) WHERE c.thread IN $threads RETURN c.doc AS doc;

// name: conversations_by_id
// A null filter admits everything, here and below.
MATCH (c:GroveConversation {id: $id})
WHERE ($projects IS NULL OR c.project IN $projects)
    AND ($audiences IS NULL OR c.audience IN $audiences)
RETURN c.doc AS doc LIMIT $limit;

// name: conversations_beginning
MATCH (c:GroveConversation)
WHERE (c.id STARTS WITH $id OR c.thread STARTS WITH $id)
    AND ($projects IS NULL OR c.project IN $projects)
    AND ($audiences IS NULL OR c.audience IN $audiences)
RETURN c.doc AS doc LIMIT $limit;

// name: latest_conversations
MATCH (c:GroveConversation) USING INDEX c:GroveConversation(place)
WHERE c.place >= $low AND c.place < $high AND ($branch IS NULL OR c.branch = $branch)
    AND ($audiences IS NULL OR c.audience IN $audiences)
    AND ($agent IS NULL OR c.agent = $agent)
WITH c ORDER BY c.place DESC LIMIT $limit RETURN c.doc AS doc;

// name: latest_conversations_in
// Ordered by every part of the index, so that the index gives the order.
MATCH (c:GroveConversation {project: $project}) USING INDEX c:GroveConversation(project, place)
WHERE c.place >= $low AND c.place < $high AND ($audiences IS NULL OR c.audience IN $audiences)
    AND ($agent IS NULL OR c.agent = $agent)
WITH c ORDER BY c.project DESC, c.place DESC LIMIT $limit RETURN c.doc AS doc;

// name: latest_conversations_on
MATCH (c:GroveConversation {project: $project, branch: $branch})
USING INDEX c:GroveConversation(project, branch, place)
WHERE c.place >= $low AND c.place < $high AND ($audiences IS NULL OR c.audience IN $audiences)
    AND ($agent IS NULL OR c.agent = $agent)
WITH c ORDER BY c.project DESC, c.branch DESC, c.place DESC LIMIT $limit RETURN c.doc AS doc;
