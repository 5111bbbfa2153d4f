-- name: delete_list_entries
DELETE FROM record_lists WHERE record = :record;

-- name: add_list_entry
INSERT INTO record_lists (list, project, place, record, mark, fades_at)
VALUES (:list, :project, :place, :record, :mark, :fades_at);

-- name: list_entries
-- A null filter admits everything, here and below.
SELECT place, record FROM record_lists
WHERE list = :list AND place < :before
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
    AND (:unfaded_at IS NULL OR fades_at >= :unfaded_at)
ORDER BY place DESC LIMIT :limit;

-- name: list_entries_in
SELECT place, record FROM record_lists
WHERE list = :list AND project IN (SELECT value FROM json_each(:projects)) AND place < :before
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
    AND (:unfaded_at IS NULL OR fades_at >= :unfaded_at)
ORDER BY place DESC LIMIT :limit;

-- name: count_list_entries
SELECT list, count(*) AS count FROM record_lists
WHERE list IN (SELECT value FROM json_each(:lists))
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
GROUP BY list;

-- name: count_list_entries_in
SELECT list, count(*) AS count FROM record_lists
WHERE list IN (SELECT value FROM json_each(:lists))
    AND project IN (SELECT value FROM json_each(:projects))
    AND (:marks IS NULL OR mark IN (SELECT value FROM json_each(:marks)))
GROUP BY list;
