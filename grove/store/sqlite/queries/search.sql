-- name: index_turn
INSERT OR REPLACE INTO turn_terms (rowid, scope, terms) VALUES (:seq, :scope, :terms);

-- name: index_record
-- Follows drop_record_index.
INSERT INTO record_entries (id, project, length) VALUES (:id, :project, :length);
INSERT INTO record_terms (rowid, scope, terms)
SELECT key, :scope, :terms FROM record_entries WHERE id = :id;

-- name: drop_turn_index
DELETE FROM turn_terms WHERE rowid = :seq;
DELETE FROM vectors WHERE kind = 'turn' AND key = :seq;

-- name: drop_record_index
DELETE FROM record_terms WHERE rowid = (SELECT key FROM record_entries WHERE id = :id);
DELETE FROM vectors WHERE kind = 'record' AND key = (SELECT key FROM record_entries WHERE id = :id);
DELETE FROM record_entries WHERE id = :id;

-- name: search_turns
SELECT seq, -bm25(turn_terms, 0, 1) AS score
FROM turn_terms JOIN turns ON seq = turn_terms.rowid
WHERE turn_terms MATCH :match
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
    AND (:role IS NULL OR role = :role)
ORDER BY score DESC, seq DESC LIMIT :limit;

-- name: turns_with_every
-- The shortest says least besides. bm25 would agree, but reads each term's whole list first.
SELECT seq, 1.0 / (1 + length(text)) AS score
FROM (
    SELECT rowid AS found FROM turn_terms WHERE turn_terms MATCH :match
    ORDER BY rowid DESC LIMIT :most
) CROSS JOIN turns ON seq = found
WHERE (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
    AND (:role IS NULL OR role = :role)
ORDER BY score DESC, seq DESC LIMIT :limit;

-- name: count_holders
SELECT count(*) AS count FROM (SELECT 1 FROM turn_terms WHERE turn_terms MATCH :match LIMIT :most);

-- name: search_records
SELECT id, -bm25(record_terms, 0, 1) AS score
FROM record_terms JOIN record_entries ON key = record_terms.rowid
WHERE record_terms MATCH :match
ORDER BY score DESC, id LIMIT :limit;

-- name: search_marks
SELECT epoch, seq AS last_turn,
    (SELECT seq FROM sqlite_sequence WHERE name = 'record_entries') AS last_record,
    (SELECT doc FROM entries WHERE kind = 'embedding' AND key = :model) AS progress
FROM head;

-- name: last_vector
SELECT max(key) AS key FROM vectors WHERE model = :model AND kind = :kind;

-- name: turn_entries
-- One row, of lists. A null project means all; each branch can use its index, which an OR would not.
SELECT json_group_array(seq) AS key, json_group_array(project) AS project,
    json_group_array(audience) AS audience, json_group_array(thread) AS thread,
    json_group_array(conversation) AS conversation, json_group_array(role) AS role,
    json_group_array(speaker) AS speaker, json_group_array(at) AS at,
    json_group_array(recorded_at) AS recorded_at, json_group_array(length(text)) AS length,
    json_group_array(instr(text, '?') OR instr(text, '？')) AS asks
FROM (
    SELECT * FROM turns WHERE seq IN (
        SELECT seq FROM turns WHERE project = :project AND seq > :after AND seq <= :last
        UNION ALL
        SELECT seq FROM turns WHERE :project IS NULL AND seq > :after AND seq <= :last
        ORDER BY seq LIMIT :limit
    ) ORDER BY seq LIMIT :limit
);

-- name: record_entries
SELECT json_group_array(key) AS key, json_group_array(project) AS project,
    json_group_array(id) AS id, json_group_array(length) AS length
FROM (
    SELECT * FROM record_entries
    WHERE key > :after AND key <= :last
        AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    ORDER BY key LIMIT :limit
);

-- name: turn_terms
SELECT rowid AS key, terms FROM turn_terms WHERE rowid > :after AND rowid <= :last;

-- name: record_terms
SELECT rowid AS key, terms FROM record_terms WHERE rowid > :after AND rowid <= :last;

-- name: turn_postings
SELECT json_extract(value, '$.term') AS term, (
    SELECT json_group_array(rowid) FROM turn_terms
    WHERE turn_terms MATCH json_extract(value, '$.match') AND rowid > :after AND rowid <= :last
) AS keys FROM json_each(:lookups);

-- name: record_postings
SELECT json_extract(value, '$.term') AS term, (
    SELECT json_group_array(rowid) FROM record_terms
    WHERE record_terms MATCH json_extract(value, '$.match') AND rowid > :after AND rowid <= :last
) AS keys FROM json_each(:lookups);

-- name: unembedded_turns
-- Newest first. An outcome is an agent's last words before a person speaks. Narration is a short
-- remark before a tool call; like the call, it is in no stage.
SELECT seq AS key, text FROM turns AS t
WHERE seq > :after AND seq <= :last
    AND :stage = CASE
        WHEN locator IS NOT NULL THEN 'rest'
        WHEN role = 'human' THEN 'people'
        WHEN role = 'tool' OR :stage = 'people' THEN NULL
        WHEN 'agent' IS NOT (
            SELECT role FROM turns WHERE thread = t.thread AND seq > t.seq AND role != 'tool'
            ORDER BY seq LIMIT 1
        ) THEN 'outcomes'
        WHEN length(text) > :narration OR 'tool' != (
            SELECT role FROM turns WHERE thread = t.thread AND seq > t.seq ORDER BY seq LIMIT 1
        ) THEN 'rest'
    END
    AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = :model AND kind = 'turn' AND key = t.seq)
ORDER BY seq DESC LIMIT :limit;

-- name: unembedded_records
SELECT key, coalesce(title || char(10) || body, id) AS text
FROM record_entries AS e JOIN records USING (id)
WHERE key > :after AND key <= :last
    AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = :model AND kind = 'record' AND key = e.key)
ORDER BY key DESC LIMIT :limit;

-- name: count_record_entries
SELECT count(*) AS count FROM record_entries WHERE key > :after AND key <= :last;

-- name: add_turn_vector
-- Adds nothing if the turn was forgotten meanwhile.
INSERT OR IGNORE INTO vectors SELECT :model, 'turn', seq, :data FROM turns WHERE seq = :key;

-- name: add_record_vector
INSERT OR IGNORE INTO vectors
SELECT :model, 'record', key, :data FROM record_entries WHERE key = :key;

-- name: vectors
SELECT key, data FROM vectors
WHERE model = :model AND kind = :kind AND key IN (SELECT value FROM json_each(:keys));

-- name: turn_vectors
-- An earlier release embedded tool calls and narration too. Those vectors are left unread.
SELECT key, project, data FROM vectors CROSS JOIN turns AS t ON seq = key
WHERE model = :model AND kind = 'turn' AND key > :after AND key <= :last
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (locator IS NOT NULL OR role = 'human' OR role = 'agent' AND (
        length(text) > :narration OR 'tool' IS NOT (
            SELECT role FROM turns WHERE thread = t.thread AND seq > t.seq ORDER BY seq LIMIT 1
        ) OR 'agent' IS NOT (
            SELECT role FROM turns WHERE thread = t.thread AND seq > t.seq AND role != 'tool'
            ORDER BY seq LIMIT 1
        )
    ));

-- name: record_vectors
SELECT key, project, data FROM vectors CROSS JOIN record_entries USING (key)
WHERE model = :model AND kind = 'record' AND key > :after AND key <= :last
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)));
