-- name: contradictions_touching
SELECT subject FROM revisions
WHERE source IN (SELECT value FROM json_each(:records))
    AND json_extract(doc, '$.fields.verb') = 'contradicts'
UNION
SELECT subject FROM revisions
WHERE target IN (SELECT value FROM json_each(:records))
    AND json_extract(doc, '$.fields.verb') = 'contradicts';
