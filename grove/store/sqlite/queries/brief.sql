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
