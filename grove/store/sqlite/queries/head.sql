-- name: head
SELECT recorded_at, seq, epoch, NULL AS filling FROM head;

-- name: lock_head
-- BEGIN IMMEDIATE has taken the lock already.
SELECT recorded_at, seq, epoch, NULL AS filling FROM head;

-- name: set_head
UPDATE head SET recorded_at = :recorded_at, seq = :seq, epoch = :epoch;
