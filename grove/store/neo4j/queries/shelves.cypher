// name: unshelve
UNWIND $rows AS row
MATCH (s:GroveShelved {record: row.record}) DETACH DELETE s;

// name: shelve
UNWIND $rows AS row
CREATE (s:GroveShelved) SET s = row;

// name: shelved
// A null filter admits everything, here and below.
MATCH (s:GroveShelved {shelf: $shelf}) USING INDEX s:GroveShelved(shelf, project, place)
WHERE s.project IS NOT NULL AND s.place < $before AND ($marks IS NULL OR s.mark IN $marks)
    AND ($unfaded_at IS NULL OR s.fades_at >= $unfaded_at)
RETURN s.place AS place, s.record AS record ORDER BY place DESC LIMIT $limit;

// name: shelved_in
// Ordered by every part of the index, so that the index gives the order.
UNWIND $projects AS project
CALL (project) {
    MATCH (s:GroveShelved {shelf: $shelf, project: project})
    USING INDEX s:GroveShelved(shelf, project, place)
    WHERE s.place < $before AND ($marks IS NULL OR s.mark IN $marks)
        AND ($unfaded_at IS NULL OR s.fades_at >= $unfaded_at)
    RETURN s ORDER BY s.shelf DESC, s.project DESC, s.place DESC LIMIT $limit
}
RETURN s.place AS place, s.record AS record ORDER BY place DESC LIMIT $limit;

// name: count_shelved
MATCH (s:GroveShelved) USING INDEX s:GroveShelved(shelf, project, place)
WHERE s.shelf IN $shelves AND s.project IS NOT NULL AND s.place IS NOT NULL
    AND ($marks IS NULL OR s.mark IN $marks)
RETURN s.shelf AS shelf, count(*) AS count;

// name: count_shelved_in
MATCH (s:GroveShelved) USING INDEX s:GroveShelved(shelf, project, place)
WHERE s.shelf IN $shelves AND s.project IN $projects AND s.place IS NOT NULL
    AND ($marks IS NULL OR s.mark IN $marks)
RETURN s.shelf AS shelf, count(*) AS count;
