-- name: add_work_key
INSERT OR REPLACE INTO work_keys (key, project, at, turn, audience)
VALUES (:key, :project, :at, :turn, :audience);

-- name: delete_work_keys
DELETE FROM work_keys WHERE turn = (SELECT id FROM turns WHERE seq = :seq);

-- name: work_with_keys
-- A null filter admits everything, here and below.
SELECT turn FROM work_keys
WHERE key IN (SELECT value FROM json_each(:keys))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
ORDER BY at DESC, turn LIMIT :limit;

-- name: work_with_keys_in
SELECT turn FROM work_keys
WHERE key IN (SELECT value FROM json_each(:keys))
    AND project IN (SELECT value FROM json_each(:projects))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
ORDER BY at DESC, turn LIMIT :limit;

-- name: last_work_times
SELECT key, max(at) AS at FROM work_keys
WHERE key IN (SELECT value FROM json_each(:keys))
    AND project IN (SELECT value FROM json_each(:projects))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
GROUP BY key;
