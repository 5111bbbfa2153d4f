-- name: reach
SELECT
    max(
        coalesce((SELECT max(time_updated) FROM message), 0),
        coalesce((SELECT max(time_updated) FROM part), 0)
    ) AS updated,
    coalesce((SELECT max(rowid) FROM message), 0) AS message_row,
    coalesce((SELECT max(rowid) FROM part), 0) AS part_row;

-- name: changed
-- A session comes by itself too, since its title may change after its last message.
SELECT session_id, coalesce(time_created, 0), id FROM message
WHERE time_updated >= :updated OR rowid > :message_row OR id IN (
    SELECT message_id FROM part WHERE time_updated >= :updated OR rowid > :part_row
)
UNION ALL
SELECT id, 0, '' FROM session WHERE time_updated >= :updated
ORDER BY 1, 2, 3;

-- name: session
SELECT * FROM session WHERE id = :id;

-- name: message
SELECT id, data FROM message WHERE id = :id;

-- name: parts
SELECT id, data FROM part WHERE message_id = :id ORDER BY id;

-- name: folders
SELECT directory FROM session WHERE directory IS NOT NULL;
