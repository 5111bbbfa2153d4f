// name: add_revision
// `source` and `target` are the ends of a link, and null for a record.
UNWIND $rows AS row
CREATE (r:GroveRevision) SET r = row;

// name: delete_revision
// Only forgetting runs this.
UNWIND $rows AS row
MATCH (r:GroveRevision {subject: row.subject, revision: row.revision}) DETACH DELETE r;

// name: revisions_of
MATCH (r:GroveRevision) WHERE r.subject IN $subjects RETURN r.doc AS doc ORDER BY r.revision;

// name: slots_touching
MATCH (r:GroveRevision) WHERE r.source IN $records RETURN r.subject AS subject
UNION
MATCH (r:GroveRevision) WHERE r.target IN $records RETURN r.subject AS subject;

// name: revisions_between_page_end
MATCH (r:GroveRevision) WHERE r.recorded_at > $low
WITH r.recorded_at AS at ORDER BY at LIMIT $limit RETURN max(at) AS high;

// name: revisions_between
MATCH (r:GroveRevision) WHERE $low < r.recorded_at <= $high
RETURN r.doc AS doc ORDER BY r.recorded_at, r.subject, r.revision;

// name: last_revision_time
MATCH (r:GroveRevision) WHERE r.recorded_at IS NOT NULL
RETURN r.recorded_at AS recorded_at ORDER BY recorded_at DESC LIMIT 1;

// name: put_receipt
UNWIND $rows AS row
MERGE (r:GroveReceipt {id: row.id}) SET r = row;

// name: receipt_for_operation
MATCH (r:GroveReceipt {operation: $operation}) RETURN r.doc AS doc;

// name: receipt_by_id
MATCH (r:GroveReceipt {id: $id}) RETURN r.doc AS doc;

// name: latest_receipts
MATCH (r:GroveReceipt) WHERE r.recorded_at IS NOT NULL
WITH r ORDER BY r.recorded_at DESC LIMIT $limit RETURN r.doc AS doc;

// name: latest_receipts_in
UNWIND $projects AS project
CALL (project) {
    MATCH (r:GroveReceipt {project: project}) USING INDEX r:GroveReceipt(project, recorded_at)
    WHERE r.recorded_at IS NOT NULL
    RETURN r ORDER BY r.project DESC, r.recorded_at DESC LIMIT $limit
}
WITH r ORDER BY r.recorded_at DESC LIMIT $limit RETURN r.doc AS doc;

// name: receipts_between_page_end
MATCH (r:GroveReceipt) WHERE r.recorded_at > $low
WITH r.recorded_at AS at ORDER BY at LIMIT $limit RETURN max(at) AS high;

// name: receipts_between
MATCH (r:GroveReceipt) WHERE $low < r.recorded_at <= $high
RETURN r.doc AS doc ORDER BY r.recorded_at, r.id;
