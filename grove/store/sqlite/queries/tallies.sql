-- name: add_to_tally
-- A count of nothing goes, since its project may have been forgotten.
INSERT INTO tallies (name, project, audience, count) VALUES (:name, :project, :audience, :count)
ON CONFLICT (name, project, audience) DO UPDATE SET count = count + :count;
DELETE FROM tallies WHERE name = :name AND project = :project AND audience = :audience AND count = 0;

-- name: tallies
SELECT project, audience, count FROM tallies WHERE name = :name;

-- name: clear_tallies
DELETE FROM tallies WHERE name = :name;
