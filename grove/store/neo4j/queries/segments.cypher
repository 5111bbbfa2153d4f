// name: listed_segments
MATCH (s:GroveSegment {list: $list})
RETURN s.after AS after, s.last AS last, s.data AS data ORDER BY after, last DESC;

// name: segment_parts
UNWIND $ids AS id
MATCH (s:GroveSegment {id: id}) RETURN id, s.data AS data;

// name: put_segment_part
MATCH (head:GroveHead {id: 1})
WITH head.epoch AS epoch
UNWIND $rows AS row
MERGE (s:GroveSegment {id: row.id}) SET s = row, s.epoch = epoch;

// name: drop_smaller_segments
// Also what is left of the same range from an earlier epoch.
MATCH (head:GroveHead {id: 1})
WITH head.epoch AS now
MATCH (s:GroveSegment {kind: $kind}) USING INDEX s:GroveSegment(kind, last)
WHERE $after < s.last <= $last AND s.after >= $after AND s.layer = $layer
    AND (s.last - s.after < $last - $after OR coalesce(s.epoch, -1) <> now)
DELETE s;

// name: drop_segments
// It only unlists them. Their megabytes would hold the lock too long, and go in the scrub.
MATCH (s:GroveSegment) USING INDEX s:GroveSegment(list)
WHERE s.list IS NOT NULL AND s.kind = $kind AND $low <= s.last <= $high AND s.after <= $after
DELETE s;

// name: dropped_segment_parts
// This and the next are Neo4j's own. A segment is built within one epoch, so a part with another
// epoch than its listing is left from before. One of the present epoch may still get a listing.
MATCH (head:GroveHead {id: 1})
WITH head.epoch AS now
MATCH (s:GroveSegment)
WITH s, coalesce(s.epoch, -1) AS epoch WHERE s.list IS NULL AND epoch <> now
OPTIONAL MATCH (listing:GroveSegment {id: s.kind + ' ' + s.after + '-' + s.last + ' ' + s.layer})
WITH s, epoch, listing WHERE listing IS NULL OR coalesce(listing.epoch, -1) <> epoch
RETURN s.id AS id, epoch ORDER BY id;

// name: delete_segment_part
UNWIND $rows AS row
MATCH (s:GroveSegment {id: row.id}) WHERE coalesce(s.epoch, -1) = row.epoch DELETE s;
