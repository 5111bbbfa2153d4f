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
