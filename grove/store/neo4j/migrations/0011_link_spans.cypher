// A node for each stretch in which a link holds, so that counting links does not read them all.
// No index covers the relationships of every verb.

CREATE INDEX grove_link_span IF NOT EXISTS FOR (n:GroveLinkSpan) ON (n.slot);
CREATE INDEX grove_link_span_start IF NOT EXISTS FOR (n:GroveLinkSpan) ON (n.starts);
CREATE INDEX grove_link_span_end IF NOT EXISTS FOR (n:GroveLinkSpan) ON (n.ends);

// It takes the head's lock, so that two daemons that start together fill them once.
MATCH (head:GroveHead) SET head.locked = true REMOVE head.locked
WITH head WHERE NOT EXISTS { (:GroveLinkSpan) }
MATCH (:GroveRecord)-[l]->(:GroveRecord)
WHERE l.slot STARTS WITH 'link:' AND l.doc IS NOT NULL
    AND l.standing <> 'proposed' AND (l.valid_to IS NULL OR l.valid_from < l.valid_to)
CREATE (:GroveLinkSpan {slot: l.slot, starts: l.valid_from, ends: l.valid_to});
