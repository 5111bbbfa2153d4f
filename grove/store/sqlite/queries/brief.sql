-- name: requests_in_threads
-- What people typed, and the plans that they approved. Newest first.
SELECT seq FROM turns
WHERE thread IN (SELECT value FROM json_each(:threads))
    AND (role = 'human' OR role = 'agent' AND json_extract(detail, '$.approved'))
ORDER BY at DESC, seq DESC LIMIT :limit;
