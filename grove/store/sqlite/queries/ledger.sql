-- name: add_revision
-- `source` and `target` are the ends of a link, and null for a record.
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc)
VALUES (:subject, :revision, :recorded_at, :source, :target, :doc);

-- name: delete_revision
-- Only forgetting runs this.
DELETE FROM revisions WHERE subject = :subject AND revision = :revision;

-- name: revisions_of
SELECT doc FROM revisions WHERE subject IN (SELECT value FROM json_each(:subjects))
ORDER BY subject, revision;

-- name: slots_touching
SELECT subject FROM revisions WHERE source IN (SELECT value FROM json_each(:records))
UNION
SELECT subject FROM revisions WHERE target IN (SELECT value FROM json_each(:records));

-- name: revisions_between_page_end
SELECT max(recorded_at) AS high
FROM (SELECT recorded_at FROM revisions WHERE recorded_at > :low ORDER BY recorded_at LIMIT :limit);

-- name: revisions_between
SELECT doc FROM revisions WHERE recorded_at > :low AND recorded_at <= :high
ORDER BY recorded_at, subject, revision;

-- name: last_revision_time
SELECT recorded_at FROM revisions ORDER BY recorded_at DESC LIMIT 1;

-- name: put_receipt
INSERT INTO receipts (id, operation, project, recorded_at, doc)
VALUES (:id, :operation, :project, :recorded_at, :doc)
ON CONFLICT (id) DO UPDATE SET project = :project, doc = :doc;

-- name: receipt_for_operation
SELECT doc FROM receipts WHERE operation = :operation;

-- name: receipt_by_id
SELECT doc FROM receipts WHERE id = :id;

-- name: latest_receipts
SELECT doc FROM receipts ORDER BY recorded_at DESC LIMIT :limit;

-- name: latest_receipts_in
SELECT doc FROM receipts INDEXED BY receipts_by_project
WHERE project IN (SELECT value FROM json_each(:projects))
ORDER BY recorded_at DESC LIMIT :limit;

-- name: receipts_between_page_end
SELECT max(recorded_at) AS high
FROM (SELECT recorded_at FROM receipts WHERE recorded_at > :low ORDER BY recorded_at LIMIT :limit);

-- name: receipts_between
SELECT doc FROM receipts WHERE recorded_at > :low AND recorded_at <= :high
ORDER BY recorded_at, id;
