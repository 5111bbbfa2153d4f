// name: brief_candidates
// More than a brief needs, but without the bulk of the journal and of finished work.
MATCH (r:GroveRecord)
WHERE ($projects IS NULL OR r.project IN $projects)
    AND (
        r.refresh_at <= $now
        OR r.standing IN ['proposed', 'disputed']
        OR r.status = 'proposed'
        OR r.id CONTAINS $handoff
        OR r.active AND (r.type IN $types OR r.basis = 'derived' OR r.doc CONTAINS '"verify":{')
    )
RETURN r.id AS id;

// name: requests_in_threads
// What people typed, and the plans that they approved. Newest first.
MATCH (t:GroveTurn) USING INDEX t:GroveTurn(thread, seq)
WHERE t.thread IN $threads AND t.seq > 0
    AND (t.role = 'human' OR t.role = 'agent' AND t.detail CONTAINS '"approved":true')
RETURN t.seq AS seq ORDER BY t.at DESC, t.seq DESC LIMIT $limit;
