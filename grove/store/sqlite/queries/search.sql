-- name: index_turn
INSERT OR REPLACE INTO turn_terms (rowid, scope, terms) VALUES (:seq, :scope, :terms);

-- name: index_record
INSERT OR REPLACE INTO record_terms (rowid, scope, terms)
SELECT n, :scope, :terms FROM records WHERE id = :id;

-- name: drop_turn_index
DELETE FROM turn_terms WHERE rowid = :seq;

-- name: drop_record_index
DELETE FROM record_terms WHERE rowid = (SELECT n FROM records WHERE id = :id);

-- name: search_turns
SELECT seq, -bm25(turn_terms, 0, 1) AS score
FROM turn_terms JOIN turns ON seq = turn_terms.rowid
WHERE turn_terms MATCH :match
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
    AND (:role IS NULL OR role = :role)
ORDER BY score DESC, seq DESC LIMIT :limit;

-- name: search_records
SELECT id, -bm25(record_terms, 0, 1) AS score
FROM record_terms JOIN records ON n = record_terms.rowid
WHERE record_terms MATCH :match
ORDER BY score DESC, id LIMIT :limit;

-- name: purge_search_indexes
-- FTS5 keeps a deleted term until its index is rebuilt. Only SQLite has this query.
INSERT INTO turn_terms (turn_terms) VALUES ('rebuild');
INSERT INTO record_terms (record_terms) VALUES ('rebuild');
