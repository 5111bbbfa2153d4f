// name: index_thread
UNWIND $rows AS row
MERGE (t:GroveThreadIndex {thread: row.thread}) SET t = row;

// name: drop_thread_index
UNWIND $rows AS row
MATCH (t:GroveThreadIndex {thread: row.thread}) DETACH DELETE t;

// name: clear_thread_index
MATCH (t:GroveThreadIndex) DETACH DELETE t;

// name: pending_in_threads
MATCH (t:GroveThreadIndex) WHERE t.thread IN $threads
RETURN t.project AS project, t.audience AS audience, t.pending AS count;

// name: longest_wait
UNWIND $projects AS project
CALL (project) {
    MATCH (t:GroveThreadIndex {project: project})
    USING INDEX t:GroveThreadIndex(project, waiting_since) WHERE t.waiting_since IS NOT NULL
    RETURN t.waiting_since AS since ORDER BY t.project, t.waiting_since LIMIT 1
}
RETURN min(since) AS since;

// name: threads_captured_after
MATCH (t:GroveThreadIndex) WHERE t.captured_at > $after RETURN t.thread AS thread;

// name: threads_off_the_record
// Quotation marks in stored text are escaped, so only the field itself can match.
UNWIND $keys AS key
MATCH (e:GroveEntry {kind: 'thread', key: key}) WHERE e.doc CONTAINS '"off_the_record":true'
RETURN key;
