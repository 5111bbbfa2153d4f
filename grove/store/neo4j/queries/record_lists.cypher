// name: delete_list_entries
UNWIND $rows AS row
MATCH (s:GroveListEntry {record: row.record}) DETACH DELETE s;

// name: add_list_entry
UNWIND $rows AS row
CREATE (s:GroveListEntry) SET s = row;

// name: list_entries
// A null filter admits everything, here and below.
MATCH (s:GroveListEntry {list: $list}) USING INDEX s:GroveListEntry(list, project, place)
WHERE s.project IS NOT NULL AND s.place < $before AND ($marks IS NULL OR s.mark IN $marks)
    AND ($unfaded_at IS NULL OR s.fades_at >= $unfaded_at)
RETURN s.place AS place, s.record AS record ORDER BY place DESC LIMIT $limit;

// name: list_entries_in
// Ordered by every part of the index, so that the index gives the order.
UNWIND $projects AS project
CALL (project) {
    MATCH (s:GroveListEntry {list: $list, project: project})
    USING INDEX s:GroveListEntry(list, project, place)
    WHERE s.place < $before AND ($marks IS NULL OR s.mark IN $marks)
        AND ($unfaded_at IS NULL OR s.fades_at >= $unfaded_at)
    RETURN s ORDER BY s.list DESC, s.project DESC, s.place DESC LIMIT $limit
}
RETURN s.place AS place, s.record AS record ORDER BY place DESC LIMIT $limit;

// name: count_list_entries
MATCH (s:GroveListEntry) USING INDEX s:GroveListEntry(list, project, place)
WHERE s.list IN $lists AND s.project IS NOT NULL AND s.place IS NOT NULL
    AND ($marks IS NULL OR s.mark IN $marks)
RETURN s.list AS list, count(*) AS count;

// name: count_list_entries_in
MATCH (s:GroveListEntry) USING INDEX s:GroveListEntry(list, project, place)
WHERE s.list IN $lists AND s.project IN $projects AND s.place IS NOT NULL
    AND ($marks IS NULL OR s.mark IN $marks)
RETURN s.list AS list, count(*) AS count;
