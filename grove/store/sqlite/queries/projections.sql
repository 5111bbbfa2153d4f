-- name: put_record
INSERT INTO records (
    id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to,
    recorded_at, title, body, kept, doc
) VALUES (
    :id, :project, :type, :refresh_at, :status, :basis, :standing, :active, :valid_from, :valid_to,
    :recorded_at, :title, :body, :kept, :doc
) ON CONFLICT (id) DO UPDATE SET
    refresh_at = :refresh_at, status = :status, basis = :basis, standing = :standing,
    active = :active, valid_from = :valid_from, valid_to = :valid_to, recorded_at = :recorded_at,
    title = :title, body = :body, kept = :kept, doc = :doc;

-- name: delete_record
DELETE FROM links WHERE source = :id OR target = :id;
DELETE FROM citations WHERE record = :id;
DELETE FROM records WHERE id = :id;

-- name: records_by_id
SELECT id, refresh_at, doc FROM records WHERE id IN (SELECT value FROM json_each(:ids));

-- name: record_ids
SELECT id FROM records
WHERE id > :after
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:type IS NULL OR type = :type)
ORDER BY id LIMIT :limit;

-- name: records_to_refresh
SELECT id FROM records WHERE refresh_at <= :now;

-- name: count_records
SELECT count(*) AS count FROM records;

-- name: delete_links
DELETE FROM links WHERE slot = :slot;

-- name: add_link
INSERT INTO links (slot, source, verb, target, valid_from, valid_to, basis, standing, doc)
VALUES (:slot, :source, :verb, :target, :valid_from, :valid_to, :basis, :standing, :doc);

-- name: links_touching
SELECT doc FROM links
WHERE source IN (SELECT value FROM json_each(:records))
    OR target IN (SELECT value FROM json_each(:records));

-- name: count_links
SELECT count(*) AS count FROM links
WHERE standing != 'proposed' AND valid_from <= :now AND (valid_to IS NULL OR :now < valid_to);

-- name: delete_names
DELETE FROM names WHERE record = :record;

-- name: add_name
INSERT INTO names (name, kind, record) VALUES (:name, :kind, :record);

-- name: records_named
SELECT name, kind, record FROM names WHERE name IN (SELECT value FROM json_each(:names));

-- name: delete_inbox_items
DELETE FROM inbox WHERE subject = :subject;

-- name: add_inbox_item
INSERT INTO inbox (id, subject, doc) VALUES (:id, :subject, :doc);

-- name: inbox
SELECT doc FROM inbox;

-- name: inbox_item
SELECT doc FROM inbox WHERE id = :id;

-- name: clear_projections
DELETE FROM links;
DELETE FROM names;
DELETE FROM inbox;
DELETE FROM citations;
DELETE FROM conversations;
DELETE FROM work_keys;
DELETE FROM records;

-- name: links_by_direction
SELECT doc FROM links
WHERE source IN (SELECT value FROM json_each(:records))
    AND verb IN (SELECT value FROM json_each(:outgoing))
UNION
SELECT doc FROM links
WHERE target IN (SELECT value FROM json_each(:records))
    AND verb IN (SELECT value FROM json_each(:incoming));

-- name: kept_records
SELECT id FROM records WHERE kept;

-- name: delete_citations
DELETE FROM citations WHERE record = :record;

-- name: add_citation
INSERT INTO citations (turn, record) VALUES (:turn, :record);

-- name: records_citing
SELECT DISTINCT record FROM citations WHERE turn IN (SELECT value FROM json_each(:turns))
ORDER BY record;

-- name: records_resting_on
SELECT DISTINCT record FROM turns JOIN citations ON turn = id WHERE thread = :thread
ORDER BY record;
