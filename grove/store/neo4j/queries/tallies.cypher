// name: add_to_tally
// A count of nothing goes, since its project may have been forgotten.
UNWIND $rows AS row
MERGE (t:GroveTally {name: row.name, project: row.project, audience: row.audience})
SET t.count = coalesce(t.count, 0) + row.count
WITH t WHERE t.count = 0 DETACH DELETE t;

// name: tallies
MATCH (t:GroveTally {name: $name})
RETURN t.project AS project, t.audience AS audience, t.count AS count;

// name: clear_tallies
MATCH (t:GroveTally {name: $name}) DETACH DELETE t;
