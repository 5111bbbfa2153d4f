// A cache: recall's index, for the keys above `after` up to `last`. A segment has many parts, and
// the one with a `list` says that they are all there.

CREATE CONSTRAINT grove_segment IF NOT EXISTS FOR (n:GroveSegment) REQUIRE n.id IS UNIQUE;
CREATE INDEX grove_segment_range IF NOT EXISTS FOR (n:GroveSegment) ON (n.kind, n.last);
CREATE INDEX grove_segment_list IF NOT EXISTS FOR (n:GroveSegment) ON (n.list);
