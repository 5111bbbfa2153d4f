-- name: add_turn
INSERT INTO turns (
    seq, id, project, conversation, thread, owner, audience, role, speaker, at, recorded_at,
    path, line, locator, text, detail
) VALUES (
    :seq, :id, :project, :conversation, :thread, :owner, :audience, :role, :speaker, :at,
    :recorded_at, :path, :line, :locator, :text, :detail
);
INSERT OR REPLACE INTO turn_terms (rowid, scope, terms) VALUES (:seq, :scope, :terms);

-- name: replace_turn
UPDATE turns SET seq = :seq, role = :role, speaker = :speaker, text = :text, detail = :detail
WHERE id = :id;

-- name: delete_turn
DELETE FROM turns WHERE seq = :seq;

-- name: known_turn_ids
SELECT id FROM turns WHERE id IN (SELECT value FROM json_each(:ids));

-- name: turns_by_id
SELECT * FROM turns WHERE id IN (SELECT value FROM json_each(:ids));

-- name: turn_headings
SELECT id, thread, project, owner, conversation, role, speaker FROM turns
WHERE id IN (SELECT value FROM json_each(:ids));

-- name: turn_ids_beginning
SELECT id FROM turns
WHERE id >= :prefix AND id < :prefix || char(1114111)
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
ORDER BY id LIMIT :limit;

-- name: turns_by_seq
SELECT * FROM turns WHERE seq IN (SELECT value FROM json_each(:seqs));

-- name: turns_page
-- A null filter admits everything.
SELECT * FROM turns
WHERE seq > :after
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
    AND (:role IS NULL OR role = :role)
ORDER BY seq LIMIT :limit;

-- name: first_turns_with_phrase
-- Unranked: a score would read the whole list of each term.
SELECT seq FROM turn_terms CROSS JOIN turns ON seq = turn_terms.rowid
WHERE turn_terms MATCH :match AND turn_terms.rowid BETWEEN :first AND :last
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
    AND (:role IS NULL OR role = :role)
ORDER BY at, seq LIMIT :limit;

-- name: thread_turns_after
SELECT * FROM turns WHERE thread = :thread AND seq > :seq ORDER BY seq LIMIT :limit;

-- name: thread_turns_before
-- Nearest first.
SELECT * FROM turns WHERE thread = :thread AND seq < :seq ORDER BY seq DESC LIMIT :limit;

-- name: count_turns_by_project
SELECT project, '' AS audience, count(*) AS count FROM turns GROUP BY project;

-- name: count_turns_among
SELECT project, '' AS audience, count(*) AS count FROM turns
WHERE seq IN (SELECT value FROM json_each(:seqs)) GROUP BY project;
