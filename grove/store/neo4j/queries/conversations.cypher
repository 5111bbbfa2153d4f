// name: put_conversation
UNWIND $rows AS row
MERGE (c:GroveConversation {thread: row.thread}) SET c = row;

// name: delete_conversation
UNWIND $rows AS row
MATCH (c:GroveConversation {thread: row.thread}) DETACH DELETE c;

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
WITH c ORDER BY c.place DESC LIMIT $limit RETURN c.doc AS doc;

// name: latest_conversations_in
// Ordered by every part of the index, so that the index gives the order.
MATCH (c:GroveConversation {project: $project}) USING INDEX c:GroveConversation(project, place)
WHERE c.place >= $low AND c.place < $high AND ($audiences IS NULL OR c.audience IN $audiences)
WITH c ORDER BY c.project DESC, c.place DESC LIMIT $limit RETURN c.doc AS doc;

// name: latest_conversations_on
MATCH (c:GroveConversation {project: $project, branch: $branch})
USING INDEX c:GroveConversation(project, branch, place)
WHERE c.place >= $low AND c.place < $high AND ($audiences IS NULL OR c.audience IN $audiences)
WITH c ORDER BY c.project DESC, c.branch DESC, c.place DESC LIMIT $limit RETURN c.doc AS doc;
