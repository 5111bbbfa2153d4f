-- name: listed_segments
SELECT after, last, data FROM segments WHERE list = :list ORDER BY after, last DESC;

-- name: segment_parts
SELECT id, data FROM segments WHERE id IN (SELECT value FROM json_each(:ids));

-- name: put_segment_part
INSERT OR REPLACE INTO segments (id, kind, layer, after, last, list, data)
VALUES (:id, :kind, :layer, :after, :last, :list, :data);

-- name: drop_smaller_segments
DELETE FROM segments
WHERE kind = :kind AND last > :after AND last <= :last AND after >= :after
    AND last - after < :last - :after AND layer = :layer;

-- name: drop_segments
DELETE FROM segments WHERE kind = :kind AND last BETWEEN :low AND :high AND after <= :after;
