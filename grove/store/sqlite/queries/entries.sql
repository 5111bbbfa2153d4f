-- name: entries_by_key
SELECT key, doc FROM entries WHERE kind = :kind AND key IN (SELECT value FROM json_each(:keys));

-- name: entries_in_range
SELECT key, doc FROM entries WHERE kind = :kind AND key >= :low AND key < :high
ORDER BY key LIMIT :limit;

-- name: last_entries_in_range
SELECT key, doc FROM entries WHERE kind = :kind AND key >= :low AND key < :high
ORDER BY key DESC LIMIT :limit;

-- name: weighty_entries
SELECT key, doc FROM entries WHERE kind = :kind AND weight > 0;

-- name: entries_in_queue
SELECT key, doc FROM entries WHERE kind = :kind AND place >= :low AND place < :high
ORDER BY place LIMIT :limit;

-- name: last_entry_in_queue
SELECT key, doc FROM entries WHERE kind = :kind AND place >= :low AND place < :high
ORDER BY place DESC LIMIT 1;

-- name: total_weight
SELECT coalesce(sum(weight), 0) AS weight FROM entries WHERE kind = :kind AND weight > 0;

-- name: put_entry
INSERT INTO entries (kind, key, weight, place, doc) VALUES (:kind, :key, :weight, :place, :doc)
ON CONFLICT (kind, key) DO UPDATE SET weight = :weight, place = :place, doc = :doc;

-- name: delete_entry
DELETE FROM entries WHERE kind = :kind AND key = :key;
