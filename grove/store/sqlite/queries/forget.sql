-- name: add_mention
INSERT OR IGNORE INTO mentions (name, holder, number) VALUES (:name, :holder, :number);

-- name: delete_mention
DELETE FROM mentions WHERE name = :name AND holder = :holder AND number = :number;

-- name: clear_mentions
DELETE FROM mentions;

-- name: mention_holders
SELECT DISTINCT holder FROM mentions WHERE name IN (SELECT value FROM json_each(:names));

-- name: threads_of_family
SELECT thread FROM thread_index WHERE family = :family;

-- name: entries_holding
SELECT key, doc FROM entries
WHERE kind = :kind AND EXISTS (SELECT 1 FROM json_each(:texts) WHERE instr(doc, value));
