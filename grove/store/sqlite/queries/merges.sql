-- name: merges_into
-- The slots that have ever called another record a duplicate of one of these.
SELECT DISTINCT subject, target FROM revisions
WHERE target IN (SELECT value FROM json_each(:records))
    AND json_extract(doc, '$.fields.verb') = 'same_as';
