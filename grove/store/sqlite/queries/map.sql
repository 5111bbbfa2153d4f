-- name: map_records
SELECT id, refresh_at, doc FROM records;

-- name: map_links
SELECT doc FROM links;

-- name: map_revisions
SELECT subject, revision FROM revisions WHERE recorded_at > :low AND recorded_at <= :high;
