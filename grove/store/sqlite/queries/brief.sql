-- name: brief_candidates
-- More than a brief needs, but without the bulk of the journal and of finished work.
SELECT id FROM records
WHERE (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (
        refresh_at <= :now
        OR standing IN ('proposed', 'disputed')
        OR status = 'proposed'
        OR instr(id, :handoff)
        OR active AND (
            type IN (SELECT value FROM json_each(:types))
            OR basis = 'derived'
            OR instr(doc, '"verify":{')
        )
    );

-- name: requests_in_threads
-- What people typed, and the plans that they approved. Newest first.
SELECT seq FROM turns
WHERE thread IN (SELECT value FROM json_each(:threads))
    AND (role = 'human' OR role = 'agent' AND json_extract(detail, '$.approved'))
ORDER BY at DESC, seq DESC LIMIT :limit;
