-- name: index_thread
INSERT OR REPLACE INTO thread_index (
    thread, project, audience, pending, waiting_since, captured_at, family
) VALUES (:thread, :project, :audience, :pending, :waiting_since, :captured_at, :family);

-- name: drop_thread_index
DELETE FROM thread_index WHERE thread = :thread;

-- name: clear_thread_index
DELETE FROM thread_index;

-- name: pending_in_threads
SELECT project, audience, pending AS count FROM thread_index
WHERE thread IN (SELECT value FROM json_each(:threads));

-- name: longest_wait
SELECT min((
    SELECT min(waiting_since) FROM thread_index WHERE project = value AND waiting_since IS NOT NULL
)) AS since FROM json_each(:projects);

-- name: threads_captured_after
SELECT thread FROM thread_index WHERE captured_at > :after;

-- name: threads_off_the_record
-- Quotation marks in stored text are escaped, so only the field itself can match.
SELECT key FROM entries
WHERE kind = 'thread' AND key IN (SELECT value FROM json_each(:keys))
    AND instr(doc, '"off_the_record":true');
