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
DELETE FROM record_lists WHERE record = :id;
DELETE FROM records WHERE id = :id;

-- name: records_by_id
SELECT id, refresh_at, doc FROM records WHERE id IN (SELECT value FROM json_each(:ids));

-- name: record_ids
SELECT id FROM records
WHERE id > :after
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:type IS NULL OR type = :type)
ORDER BY id LIMIT :limit;

-- name: record_ids_around
SELECT id FROM (SELECT id FROM records WHERE id < :id ORDER BY id DESC LIMIT :each_side)
UNION ALL
SELECT id FROM (SELECT id FROM records WHERE id > :id ORDER BY id LIMIT :each_side);

-- name: least_visited_records
SELECT id FROM records ORDER BY visited_at, id LIMIT :limit;

-- name: note_visit
UPDATE records SET visited_at = :at WHERE id = :id;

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
-- All, less the few that do not hold. SQLite counts a whole table by its pages.
SELECT (SELECT count(*) FROM links) - (SELECT count(*) FROM links WHERE valid_from > :now) - (
    SELECT count(*) FROM links INDEXED BY links_limited
    WHERE (standing = 'proposed' OR valid_to IS NOT NULL)
        AND valid_from <= :now AND (standing = 'proposed' OR valid_to <= :now)
) AS count;

-- name: count_links_among
SELECT count(DISTINCT slot) AS count FROM links
WHERE source IN (SELECT value FROM json_each(:records))
    AND +target IN (SELECT value FROM json_each(:records))
    AND standing != 'proposed' AND +valid_from <= :now AND (valid_to IS NULL OR :now < valid_to);

-- name: hubs_among
SELECT value AS id FROM json_each(:records)
WHERE (SELECT 1 FROM links WHERE source = value LIMIT 1 OFFSET :most)
    OR (SELECT 1 FROM links WHERE target = value LIMIT 1 OFFSET :most);

-- name: latest_links
-- For each verb and direction, those that hold and lead into one of the projects, if any are given.
SELECT doc FROM json_each(:verbs) AS verbs CROSS JOIN links ON links.rowid IN (
    SELECT l.rowid FROM links AS l CROSS JOIN records AS other ON other.id = l.target
    WHERE l.source = :record AND l.verb = verbs.value AND l.standing != 'proposed'
        AND l.valid_from <= :now AND (l.valid_to IS NULL OR :now < l.valid_to)
        AND (:projects IS NULL OR other.project IN (SELECT value FROM json_each(:projects)))
    ORDER BY l.valid_from DESC LIMIT :limit
)
UNION ALL
-- Those from decisions and conventions count apart, so that a crowd of events does not hide them.
SELECT doc FROM json_each(:verbs) AS verbs CROSS JOIN json_each('[0, 1]') AS rulings
CROSS JOIN links ON links.rowid IN (
    SELECT l.rowid FROM links AS l CROSS JOIN records AS other ON other.id = l.source
    WHERE l.target = :record AND l.verb = verbs.value AND l.standing != 'proposed'
        AND l.valid_from <= :now AND (l.valid_to IS NULL OR :now < l.valid_to)
        -- The id spares a crowd the look at each record.
        AND (NOT rulings.value OR instr(l.source, 'decision:') OR instr(l.source, 'convention:'))
        AND (other.type IN ('decision', 'convention')) = rulings.value
        AND (:projects IS NULL OR other.project IN (SELECT value FROM json_each(:projects)))
    ORDER BY l.valid_from DESC LIMIT :limit
);

-- name: delete_names
DELETE FROM names WHERE record = :record;

-- name: add_name
INSERT INTO names (name, kind, record) VALUES (:name, :kind, :record);

-- name: records_named
SELECT name, kind, record FROM names WHERE name IN (SELECT value FROM json_each(:names));

-- name: delete_inbox_items
DELETE FROM inbox WHERE subject = :subject;

-- name: add_inbox_item
INSERT INTO inbox (id, subject, place, visibility, doc) VALUES (:id, :subject, :place, :visibility, :doc);

-- name: inbox
SELECT doc FROM inbox WHERE place > :after AND +visibility IN (SELECT value FROM json_each(:visibilities))
ORDER BY place LIMIT :limit;

-- name: inbox_visibilities
SELECT visibility, count(*) AS count FROM inbox GROUP BY visibility;

-- name: inbox_subjects
SELECT DISTINCT subject FROM inbox;

-- name: inbox_item
SELECT doc FROM inbox WHERE id = :id;

-- name: clear_projections
DELETE FROM links;
DELETE FROM names;
DELETE FROM inbox;
DELETE FROM citations;
DELETE FROM conversations;
DELETE FROM work_keys;
DELETE FROM record_lists;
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
