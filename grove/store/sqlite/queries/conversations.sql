-- name: put_conversation
INSERT OR REPLACE INTO conversations (thread, id, project, audience, branch, agent, place, doc)
VALUES (:thread, :id, :project, :audience, :branch, :agent, :place, :doc);

-- name: delete_conversation
DELETE FROM conversations WHERE thread = :thread;

-- name: conversations_by_thread
SELECT doc FROM conversations WHERE thread IN (SELECT value FROM json_each(:threads));

-- name: conversations_by_id
-- A null filter admits everything, here and below.
SELECT doc FROM conversations
WHERE id = :id
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
LIMIT :limit;

-- name: conversations_beginning
SELECT doc FROM conversations
WHERE (id >= :id AND id < :id || char(1114111) OR thread >= :id AND thread < :id || char(1114111))
    AND (:projects IS NULL OR project IN (SELECT value FROM json_each(:projects)))
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
LIMIT :limit;

-- name: latest_conversations
SELECT doc FROM conversations
WHERE place >= :low AND place < :high AND (:branch IS NULL OR branch = :branch)
    AND (:agent IS NULL OR agent = :agent)
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
ORDER BY place DESC LIMIT :limit;

-- name: latest_conversations_in
SELECT doc FROM conversations
WHERE project = :project AND place >= :low AND place < :high
    AND (:agent IS NULL OR agent = :agent)
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
ORDER BY place DESC LIMIT :limit;

-- name: latest_conversations_on
SELECT doc FROM conversations
WHERE project = :project AND branch = :branch AND place >= :low AND place < :high
    AND (:agent IS NULL OR agent = :agent)
    AND (:audiences IS NULL OR audience IN (SELECT value FROM json_each(:audiences)))
ORDER BY place DESC LIMIT :limit;
