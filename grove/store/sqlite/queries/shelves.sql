-- name: unshelve
DELETE FROM shelves WHERE record = :record;

-- name: shelve
INSERT INTO shelves (shelf, project, place, record, mark, fades_at)
VALUES (:shelf, :project, :place, :record, :mark, :fades_at);

-- name: shelved
-- A null filter admits everything, here and below.
SELECT place, record FROM shelves
WHERE shelf = :shelf AND place < :before
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
    AND (:unfaded_at IS NULL OR fades_at >= :unfaded_at)
ORDER BY place DESC LIMIT :limit;

-- name: shelved_in
SELECT place, record FROM shelves
WHERE shelf = :shelf AND project IN (SELECT value FROM json_each(:projects)) AND place < :before
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
    AND (:unfaded_at IS NULL OR fades_at >= :unfaded_at)
ORDER BY place DESC LIMIT :limit;

-- name: count_shelved
SELECT shelf, count(*) AS count FROM shelves
WHERE shelf IN (SELECT value FROM json_each(:shelves))
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
GROUP BY shelf;

-- name: count_shelved_in
SELECT shelf, count(*) AS count FROM shelves
WHERE shelf IN (SELECT value FROM json_each(:shelves))
    AND project IN (SELECT value FROM json_each(:projects))
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
GROUP BY shelf;
