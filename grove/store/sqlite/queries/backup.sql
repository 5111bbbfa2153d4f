-- name: entry_kinds
SELECT DISTINCT kind FROM entries;

-- name: entries_from
SELECT key, weight, doc FROM entries WHERE kind = :kind AND key >= :low ORDER BY key LIMIT :limit;

-- name: receipts_among
-- Those with one of the ids, or for one of the operations.
SELECT doc FROM receipts WHERE id IN (SELECT value FROM json_each(:ids))
UNION
SELECT doc FROM receipts WHERE operation IN (SELECT value FROM json_each(:operations));

-- name: revision_times
SELECT DISTINCT recorded_at FROM revisions WHERE recorded_at BETWEEN :first AND :last;
