// name: listed_segments
MATCH (s:GroveSegment {list: $list})
RETURN s.after AS after, s.last AS last, s.data AS data ORDER BY after, last DESC;

// name: segment_parts
UNWIND $ids AS id
MATCH (s:GroveSegment {id: id}) RETURN id, s.data AS data;

// name: put_segment_part
UNWIND $rows AS row
MERGE (s:GroveSegment {id: row.id}) SET s = row;

// name: drop_smaller_segments
MATCH (s:GroveSegment {kind: $kind})
WHERE $after < s.last <= $last AND s.after >= $after
    AND s.last - s.after < $last - $after AND s.layer = $layer
DELETE s;

// name: drop_segments
MATCH (s:GroveSegment {kind: $kind}) WHERE $low <= s.last <= $high AND s.after <= $after
DELETE s;
